// Package postgres is the SQL of PostgreSQL.
package postgres

import d "github.com/weftsql/weft/sql/dialect"

// Dialect gives the dialect.
func Dialect() *d.Dialect { return build() }

var build = d.Define(func() d.Dialect {
	return d.Dialect{
		Name:      "postgres",
		Case:      d.Lowercase,
		Functions: d.NewFunctions(d.StandardFunctions(), functions()),
		Grammar:   grammar(),
	}
})

func grammar() d.Grammar {
	return d.Grammar{
		Features: d.NestedComments | d.DollarStrings | d.EscapeStrings | d.ColonCasts | d.SuffixTypes | d.EmptySelect |
			d.InheritedTables | d.Hints | d.CustomOperators,
		IdentQuotes: `"`,
		Operators: map[d.Precedence]string{
			d.Is:    "ISNULL,NOTNULL",
			d.Like:  "SIMILAR,OVERLAPS",
			d.Other: "|,&,#,<<,>>,~,?,@,->,OPERATOR",
			d.Power: "^",
		},
		Prefixes: map[d.Precedence]string{d.Assign: "VARIADIC", d.Other: "~,@,#"},
		Rules: d.Rules{
			d.Source: {"ROWS FROM ( { <expr> [ AS [ <ident> ] ( <defs> ) ] }, )"},
			d.CTESuffix: {
				"SEARCH { DEPTH | BREADTH } FIRST BY { <ident> }, SET <ident>",
				"CYCLE { <ident> }, SET <ident> [ TO <expr> DEFAULT <expr> ] USING <ident>",
			},
			d.Arguments: {
				"XMLELEMENT NAME <ident> [ , <exprs> ]",
				"XMLPI NAME <ident> [ , <expr> ]",
				"XMLPARSE { DOCUMENT | CONTENT } <expr>",
				"XMLSERIALIZE { DOCUMENT | CONTENT } <expr> AS <type> [ [ NO ] INDENT ]",
				"XMLEXISTS <expr> PASSING [ BY <word> ] <expr> [ BY <word> ]",
				"XMLTABLE <exprs> [ PASSING [ BY <word> ] <expr> [ BY <word> ] ] [ COLUMNS <raw> ]",
			},
		},
		Reserved: `ANALYSE ANALYZE ASYMMETRIC AUTHORIZATION BINARY BOTH COLLATION CONCURRENTLY DEFERRABLE DO FREEZE ILIKE
			INITIALLY ISNULL LEADING NOTNULL ONLY OVERLAPS PLACING SIMILAR SOME SYMMETRIC TABLESAMPLE TRAILING
			VARIADIC VERBOSE`,
	}
}
