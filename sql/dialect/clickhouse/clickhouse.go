// Package clickhouse is the SQL of ClickHouse.
package clickhouse

import d "github.com/weftsql/weft/sql/dialect"

// Dialect gives the dialect.
func Dialect() *d.Dialect { return build() }

var build = d.Define(func() d.Dialect {
	return d.Dialect{
		Name:        "clickhouse",
		Case:        d.CaseSensitive,
		Functions:   d.NewFunctions(d.StandardFunctions(), functions()),
		Combinators: []string{"IF", "ARRAY", "MAP", "STATE", "SIMPLESTATE", "MERGE", "FOREACH", "DISTINCT", "ORNULL", "ORDEFAULT", "RESAMPLE"},
		Scoping:     d.Scoping{GlobalAliases: true, UsingInPlace: true},
		Grammar:     grammar(),
	}
})

func grammar() d.Grammar {
	return d.Grammar{
		Features: d.HashComments | d.NestedComments | d.DollarStrings | d.IdentEscapes | d.DigitIdents | d.Lambdas |
			d.ColonCasts | d.BraceParams | d.SingleTuples | d.ParametricCalls | d.BareArrays | d.IntervalExprs |
			d.CasedTypes | d.FromFirst | d.WithValues | d.ExceptColumns | d.TopClause | d.LimitWithTies | d.LocalOrder | d.CasedFunctions,
		IdentQuotes: "\"`",
		Escapes:     d.Escapes{Letters: "0abefnrtvX", Kept: "*"},
		Operators:   map[d.Precedence]string{d.Conditional: "?", d.Compare: "<=>", d.Like: "GLOBAL,REGEXP", d.Multiply: "DIV,MOD"},
		JoinWords:   []string{"GLOBAL", "PASTE"},
		Rules: d.Rules{
			d.QueryClause: {
				"PREWHERE <expr>",
				"WITH TOTALS",
				"INTERPOLATE [ ( { <ident> [ AS <expr> ] }, ) ]",
				"SETTINGS { <ident> = <expr> },",
				"INTO OUTFILE <string> [ AND STDOUT | APPEND | TRUNCATE ] [ COMPRESSION <string> [ LEVEL <number> ] ]",
				"FORMAT <option>",
			},
			d.TableSuffix: {"FINAL", "SAMPLE <amount> [ / <number> ] [ OFFSET <expr> ]"},
			d.OrderSuffix: {"WITH FILL [ { FROM | TO | STEP | STALENESS } <expr> ]*"},
			d.StarSuffix:  {"APPLY { ( <raw> ) | <option> }", "EXCEPT <string>"},
			d.CallSuffix:  {"APPLY { ( <raw> ) | <option> }", "EXCEPT ( { <ident> }, )", "REPLACE ( <items> )"},
		},
		Reserved: `ANTI ASOF FINAL FORMAT GLOBAL ILIKE PASTE PREWHERE SAMPLE SEMI SETTINGS TOP`,
	}
}
