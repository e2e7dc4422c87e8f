// Package redshift is the SQL of Amazon Redshift.
package redshift

import d "github.com/weftsql/weft/sql/dialect"

// Dialect gives the dialect.
func Dialect() *d.Dialect { return build() }

var build = d.Define(func() d.Dialect {
	return d.Dialect{
		Name:      "redshift",
		Case:      d.CaseInsensitive,
		Functions: d.NewFunctions(d.StandardFunctions(), functions()),
		Grammar:   grammar(),
	}
})

func grammar() d.Grammar {
	return d.Grammar{
		Features: d.NestedComments | d.DollarStrings | d.EscapeStrings | d.ColonCasts | d.SuffixTypes | d.TopClause |
			d.HashIdents,
		IdentQuotes: `"`,
		Escapes:     d.Escapes{Letters: "bfnrtoX"},
		Operators: map[d.Precedence]string{
			d.Is:    "ISNULL,NOTNULL",
			d.Like:  "SIMILAR,OVERLAPS",
			d.Other: "|,&,#,<<,>>,~,!~,~*,!~*,~~,!~~,~~*,^@,@>,<@,&&,OPERATOR",
			d.Power: "^",
		},
		Prefixes: map[d.Precedence]string{d.Other: "~,@,|/,||/", d.Sign: "PRIOR,APPROXIMATE"},
		Rules: d.Rules{
			d.QueryClause: {
				"START WITH <expr>",
				"CONNECT BY [ NOCYCLE ] <exprs>",
				"EXCLUDE { ( <exprs> ) | <exprs> }",
			},
			d.Source:      {"UNPIVOT <expr>"},
			d.TableSuffix: {"AT <ident>"},
		},
		Reserved: `ANALYSE ANALYZE ASYMMETRIC AUTHORIZATION BINARY BOTH COLLATION CONCURRENTLY DEFERRABLE DO FREEZE ILIKE
			INITIALLY ISNULL LEADING NOTNULL ONLY OVERLAPS PLACING SIMILAR SOME SYMMETRIC TABLESAMPLE TRAILING
			VARIADIC VERBOSE AES128 ALLOWOVERWRITE BACKUP CREDENTIALS DELTA DISABLE ENABLE ENCODE ENCRYPT EXPLICIT
			IDENTITY IGNORE LANGUAGE LUN NEW OFF OFFLINE OLD OPEN OID PARALLEL PARTITION PERCENT PERMISSIONS PIVOT
			RAW RECOVER RESPECT RESTORE SNAPSHOT SYSTEM TAG TIMESTAMP TOP UNPIVOT WALLET WITHOUT`,
	}
}
