// Package trino is the SQL of Trino and Presto.
package trino

import d "github.com/weftsql/weft/sql/dialect"

// Dialect gives the dialect.
func Dialect() *d.Dialect { return build() }

var build = d.Define(func() d.Dialect {
	return d.Dialect{
		Name:      "trino",
		Case:      d.CaseInsensitive,
		Functions: d.NewFunctions(d.StandardFunctions(), functions()),
		Grammar:   grammar(),
	}
})

func grammar() d.Grammar {
	return d.Grammar{
		Features:    d.Lambdas | d.IntervalExprs | d.InlineFunctions,
		IdentQuotes: `"`,
		Limit:       d.OffsetLimit,
		Rules: d.Rules{
			d.TableSuffix: {"FOR { VERSION | TIMESTAMP | SYSTEM_TIME | SYSTEM_VERSION } AS OF <expr>"},
			d.Operand:     {"DESCRIPTOR ( <raw> )"},
		},
		Reserved: `ALTER CUBE DEALLOCATE DELETE DESCRIBE DROP ESCAPE EXECUTE EXTRACT GROUPING INSERT JSON_ARRAY JSON_EXISTS
			JSON_OBJECT JSON_QUERY JSON_TABLE JSON_VALUE LISTAGG NORMALIZE PREPARE RECURSIVE ROLLUP SKIP TRIM
			UESCAPE UNNEST`,
	}
}
