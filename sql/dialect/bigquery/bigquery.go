// Package bigquery is the SQL of Google BigQuery.
package bigquery

import d "github.com/weftsql/weft/sql/dialect"

// Dialect gives the dialect.
func Dialect() *d.Dialect { return build() }

var build = d.Define(func() d.Dialect {
	return d.Dialect{
		Name:      "bigquery",
		Case:      d.CaseInsensitive,
		Scoping:   d.Scoping{TablesFirst: true},
		Functions: d.NewFunctions(d.StandardFunctions(), functions()),
		Grammar:   grammar(),
	}
})

func grammar() d.Grammar {
	return d.Grammar{
		Features: d.HashComments | d.RawStrings | d.TripleQuotes | d.NoDoubledQuotes | d.IdentEscapes | d.AtParams |
			d.Lambdas | d.BareArrays | d.IntervalExprs | d.NullsInside | d.AngleTypes | d.ExceptColumns | d.FromFirst |
			d.PathNames | d.CasedTables,
		IdentQuotes:  "`",
		StringQuotes: `"`,
		Escapes:      d.Escapes{Letters: "abfnrtvoxuU"},
		Operators:    map[d.Precedence]string{d.Multiply: "||"},
		Modifiers:    []string{"AS STRUCT", "AS VALUE"},
		Rules: d.Rules{
			d.TableSuffix:  {"WITH OFFSET [ [ AS ] <ident> ]", "FOR { SYSTEM_TIME | SYSTEM TIME } AS OF <expr>"},
			d.Operand:      {"WITH ( { <expr> [ AS <expr> ] }, )"},
			d.CallTail:     {"HAVING { MAX | MIN } <expr>"},
			d.ColumnSuffix: {"OPTIONS ( <raw> )"},
			d.PipeOperator: d.PipeOperators(),
		},
		Reserved: `ASSERT_ROWS_MODIFIED AT CONTAINS CUBE CURRENT DEFINE ENUM ESCAPE EXCLUDE EXTRACT FOLLOWING GROUPING
			GROUPS HASH IF IGNORE LOOKUP MERGE NEW NO NULLS OF OVER PARTITION PRECEDING PROTO RANGE RECURSIVE
			RESPECT ROLLUP ROWS SET SOME STRUCT TABLESAMPLE TREAT UNBOUNDED UNNEST WITHIN`,
	}
}
