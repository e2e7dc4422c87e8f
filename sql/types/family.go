package types

import (
	"slices"
	"strings"
	"sync"

	"github.com/weftsql/weft/sql/ast"
)

// Family is a set of types that behave alike. Families combine with |.
type Family uint32

// The families.
const (
	Unknown Family = 1 << iota
	Null
	Bool
	Int
	Decimal
	Float
	Text
	Blob
	Date
	Time
	Timestamp
	Zoned // a timestamp with time zone
	Interval
	JSON
	List
	Struct
	Map
	Other

	Number = Int | Decimal | Float
	Moment = Date | Timestamp | Zoned
)

var families = sync.OnceValue(func() map[string]Family {
	return index(map[Family]string{
		Null: "NULL", Bool: "BOOLEAN,BOOL,LOGICAL", Decimal: "DECIMAL,NUMERIC,DEC",
		Int: "TINYINT,SMALLINT,INTEGER,BIGINT,HUGEINT,INT,INT1,INT2,INT4,INT8,INT16,INT32,INT64,INT128,LONG,SHORT,SIGNED," +
			"UTINYINT,USMALLINT,UINTEGER,UBIGINT,UHUGEINT",
		Float: "DOUBLE,FLOAT,REAL,FLOAT4,FLOAT8,DOUBLE PRECISION",
		Text:  "VARCHAR,TEXT,STRING,CHAR,BPCHAR,NVARCHAR,CHARACTER,CHARACTER VARYING",
		Blob:  "BLOB,BYTEA,BINARY,VARBINARY", Date: "DATE", Time: "TIME,TIME WITHOUT TIME ZONE",
		Timestamp: "TIMESTAMP,DATETIME,TIMESTAMP WITHOUT TIME ZONE,TIMESTAMP_S,TIMESTAMP_MS,TIMESTAMP_US,TIMESTAMP_NS",
		Zoned:     "TIMESTAMPTZ,TIMESTAMP WITH TIME ZONE", Interval: "INTERVAL", JSON: "JSON", List: "ARRAY",
		Struct: "STRUCT,ROW", Map: "MAP",
	})
})

// index turns lists of names, separated by commas, into a table by name.
func index[T comparable](lists map[T]string) map[string]T {
	table := map[string]T{}
	for value, names := range lists {
		for name := range strings.SplitSeq(names, ",") {
			table[strings.ToUpper(strings.TrimSpace(name))] = value
		}
	}
	return table
}

// FamilyOf gives the family of a type, and Unknown for nil.
func FamilyOf(typ *ast.Node) Family {
	if typ == nil {
		return Unknown
	}
	if family, ok := families()[strings.ToUpper(typ.Text)]; ok {
		return family
	}
	return Other
}

// IsWide reports whether a type is a whole number that 32 bits with a sign cannot hold.
func IsWide(typ *ast.Node) bool {
	narrow := []string{"TINYINT", "SMALLINT", "INTEGER", "INT", "INT1", "INT2", "INT4", "INT16", "INT32", "SHORT", "SIGNED", "UTINYINT", "USMALLINT"}
	return is(typ, Int) && !slices.Contains(narrow, strings.ToUpper(typ.Text))
}

func is(typ *ast.Node, family Family) bool { return FamilyOf(typ)&family != 0 }

func named(name string) *ast.Node { return ast.New(ast.Type, name) }

// listOf gives the type of a list, which has no parameter when its element is unknown.
func listOf(element *ast.Node) *ast.Node { return ast.New(ast.Type, "ARRAY", element) }

func elementOf(list *ast.Node) *ast.Node {
	if !is(list, List) {
		return nil
	}
	return list.Child(ast.Type)
}

func fieldOf(record *ast.Node, name string) *ast.Node {
	if is(record, JSON) {
		return record
	}
	if is(record, Struct) {
		for _, field := range record.Kids {
			if field.Kind == ast.ColumnDef && strings.EqualFold(field.Kids[0].Text, name) {
				return field.Child(ast.Type)
			}
		}
	}
	return nil
}

// unify gives the type that holds the values of both, as the branches of a CASE need.
func unify(a, b *ast.Node) *ast.Node {
	x, y := FamilyOf(a), FamilyOf(b)
	switch both := x | y; {
	case x == Null:
		return b
	case y == Null, ast.Equal(a, b):
		return a
	case both == Int && !IsWide(a) && !IsWide(b):
		return named("INTEGER")
	case both == Int:
		return named("BIGINT")
	case both&^(Int|Decimal) == 0:
		return named("DECIMAL")
	case both&Float != 0 && both&^(Number|Unknown) == 0:
		return named("DOUBLE")
	case both&^Moment == 0 && y > x, x == Text && y&Moment != 0:
		return b
	case both&^Moment == 0, x == y, y == Text && x&Moment != 0:
		return a
	}
	return nil
}
