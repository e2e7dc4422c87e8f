// Package spark is the SQL of Apache Spark, and nearly that of Hive.
package spark

import d "github.com/weftsql/weft/sql/dialect"

// Dialect gives the dialect.
func Dialect() *d.Dialect { return build() }

var build = d.Define(func() d.Dialect {
	return d.Dialect{
		Name:      "spark",
		Case:      d.CaseInsensitive,
		Functions: d.NewFunctions(d.StandardFunctions(), functions()),
		Grammar:   grammar(),
	}
})

func grammar() d.Grammar {
	const rowFormat = `{ SERDE <string> [ WITH SERDEPROPERTIES ( <raw> ) ] | DELIMITED
		[ { FIELDS | COLLECTION ITEMS | MAP KEYS | LINES } TERMINATED BY <string> | ESCAPED BY <string> | NULL DEFINED AS <string> ]* }`
	return d.Grammar{
		Features: d.NestedComments | d.Hints | d.RawStrings | d.NoDoubledQuotes | d.DigitIdents | d.NumberSuffixes |
			d.Lambdas | d.ColonCasts | d.IntervalExprs | d.AngleTypes | d.ColonFields | d.ExceptColumns | d.FromFirst |
			d.BareValues | d.BraceParams | d.LooseKeywords |
			d.SignedIntervals,
		IdentQuotes:  "`",
		StringQuotes: `"`,
		Escapes:      d.Escapes{Letters: "0bnrtZouU", Kept: "%_"},
		Operators: map[d.Precedence]string{
			d.Compare: "<=>", d.Like: "REGEXP,RLIKE", d.Shift: ">>>", d.Add: "||", d.Multiply: "DIV", d.Access: ":,?::",
		},
		Prefixes: map[d.Precedence]string{d.Not: "!"},
		Rules: d.Rules{
			d.QueryClause: {
				"{ CLUSTER | DISTRIBUTE } BY <exprs>",
				"SORT BY <order>",
			},
			d.TableSuffix: {
				"TABLESAMPLE ( BUCKET <number> OUT OF <number> [ ON <expr> ] )",
				"{ VERSION | TIMESTAMP } AS OF <expr>",
				"FOR { SYSTEM_VERSION | SYSTEM_TIME | VERSION | TIMESTAMP } AS OF <expr>",
				"WITH ( <raw> )",
				"WATERMARK <item> DELAY OF <expr>",
			},
			d.Source: {"STREAM <table>"},
			d.CallSuffix: {
				"ROW FORMAT " + rowFormat,
				"RECORDWRITER <string>",
				"USING <string> [ AS ] [ ( { <ident> [ <type> ] }, ) | { <ident> [ <type> ] }, ]",
				"RECORDREADER <string>",
			},
			d.PipeOperator: d.PipeOperators(),
		},
		Reserved: `ANTI AUTHORIZATION BOTH FILTER LEADING ONLY OVERLAPS SEMI SOME TIME TRAILING UNKNOWN USER`,
	}
}
