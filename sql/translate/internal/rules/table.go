// Package rules holds what each dialect's expressions mean, as tables of rewrites, and applies one to a node.
//
// The table NAME.read rewrites a dialect to the neutral form, which is DuckDB's SQL, and NAME.write rewrites the
// neutral form to a dialect. The first line that fits a node is taken:
//
//	nvl|ifnull(a, b) => coalesce(a, b)    the result is in the other side's SQL
//	round(x) ~> round(x, 0)               the result is in this side's SQL, and is rewritten in turn
//	hash(more) !! the values differ       there is no translation, for this reason
//	a / b if a:int b!=0 => a // b         with conditions
//	type NUMBER(p, s) => DECIMAL(p, s)    a type
//	from explode(a) => unnest(a) AS alias(col)    a table function
//	same abs lpad/3 <Array>               these mean the same on both sides; /3 is a number of arguments
//	same type DATE TIME
//	include postgres                      the lines of another table
//
// A line goes on in the next if that is indented. In a pattern each column, and each type of one letter, is a
// variable. The variable more takes all further arguments, and unit takes a part of a date: it is given back as a
// keyword, or as a string when written 'unit'. The string 'text' stands for any, where the grammar takes only a string.
// SELF is the function that was matched. Names that start with _ are helpers:
// further rules, or hooks of the [Host]. In a table function, alias is the user's alias and col1 its first column.
//
// A condition is x:family, x=literal or x@Kind, with | between alternatives, or x~regexp for a literal. A ! before the
// sign negates it. The family deferred is an unknown type on the way to DuckDB itself, where a result may ask typeof().
//
// What a pattern does not mention of a call (DISTINCT, ORDER BY, FILTER, OVER) goes to the aggregates of the result.
package rules

import (
	"embed"
	"strconv"
	"strings"
	"sync"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/dialects"
)

//go:embed tables
var files embed.FS

// Direction is whether a table leads to the neutral form or away from it.
type Direction string

// The directions.
const (
	Read  Direction = "read"
	Write Direction = "write"
)

// Table is rules by the [Key] of the nodes that they may fit. It is read-only, and safe to share.
type Table map[string][]*Rule

var tables sync.Map // of func() Table, by file name

// Load gives a dialect's table, or nil if it has none. Each rule is parsed when it is first tried.
func Load(name string, direction Direction) Table {
	load, _ := tables.LoadOrStore(name+"."+string(direction), sync.OnceValue(func() (table Table) {
		table = Table{}
		if table.include(name, direction); len(table) == 0 {
			return nil
		}
		return table
	}))
	return load.(func() Table)()
}

func (t Table) include(name string, direction Direction) {
	text, _ := files.ReadFile("tables/" + name + "." + string(direction))
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(string(text), "\r", ""), "\n  ", " ")) {
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "", "#":
		case "include":
			t.include(rest, direction)
		case "same":
			t.addSame(rest)
		default:
			t.add(strings.TrimSpace(line), name, direction)
		}
	}
}

func (t Table) addSame(names string) {
	place, names := cutPlace(names)
	for name := range strings.FieldsSeq(names) {
		rule := &Rule{action: keep, arity: -1}
		if at := strings.LastIndexByte(name, '/'); at > 0 {
			if arity, err := strconv.Atoi(name[at+1:]); err == nil {
				name, rule.arity = name[:at], arity
			}
		}
		key := place + strings.ToUpper(name)
		t[key] = append(t[key], rule)
	}
}

// grammars gives the dialects of a file's two sides. A file that several dialects share is written in DuckDB's grammar.
func grammars(file string, direction Direction) (in, out *dialect.Dialect) {
	own, err := dialects.Lookup(strings.Split(file, "-")[0])
	if err != nil {
		own = duckdb.Dialect()
	}
	if direction == Read {
		return own, duckdb.Dialect()
	}
	return duckdb.Dialect(), own
}

const (
	typePlace   = "type "
	sourcePlace = "from "
)

func cutPlace(text string) (place, rest string) {
	if strings.HasPrefix(text, typePlace) || strings.HasPrefix(text, sourcePlace) {
		return text[:len(typePlace)], text[len(typePlace):]
	}
	return "", text
}

// Key gives the name under which the rules for a node are listed.
func Key(n *ast.Node) string {
	switch n.Kind {
	case ast.Call, ast.Niladic, ast.Cast, ast.Binary, ast.Unary, ast.Postfix, ast.In:
		return strings.ToUpper(n.Text)
	case ast.Type:
		return typePlace + strings.ToUpper(n.Text)
	case ast.Table:
		return sourcePlace + Key(n.Kids[0])
	}
	return "<" + strings.ToUpper(n.Kind.String()) + ">"
}

// Helper makes a call of the rules or the hook that a table names with a leading _.
func Helper(name string, args ...*ast.Node) *ast.Node { return ast.NewCall(helperMark+name, args...) }

// IsHelper reports whether a node is a call of a helper.
func IsHelper(n *ast.Node) bool { return n.Kind == ast.Call && strings.HasPrefix(n.Text, helperMark) }

// helperMark replaces the _ of a helper's name, so that no user's function is taken for one.
const helperMark = "\x00"
