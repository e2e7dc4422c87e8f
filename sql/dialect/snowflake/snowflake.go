// Package snowflake is the SQL of Snowflake.
package snowflake

import d "github.com/weftsql/weft/sql/dialect"

// Dialect gives the dialect.
func Dialect() *d.Dialect { return build() }

var build = d.Define(func() d.Dialect {
	return d.Dialect{
		Name:      "snowflake",
		Case:      d.Uppercase,
		Functions: d.NewFunctions(d.StandardFunctions(), functions()),
		Scoping:   d.Scoping{ImplicitRecursion: true},
		Grammar:   grammar(),
	}
})

func grammar() d.Grammar {
	return d.Grammar{
		Features: d.SlashComments | d.DollarStrings | d.AtParams | d.Lambdas | d.ColonCasts | d.BareArrays | d.IntervalExprs |
			d.TopClause | d.BareValues | d.Stages | d.BangNames | d.ParametricCalls,
		IdentQuotes: `"`,
		Escapes:     d.Escapes{Letters: "0bfnrtoxu"},
		Operators:   map[d.Precedence]string{d.Like: "REGEXP,RLIKE", d.Add: "||", d.Access: ":"},
		Prefixes:    map[d.Precedence]string{d.Assign: "**", d.Sign: "PRIOR,CONNECT_BY_ROOT"},
		Rules: d.Rules{
			d.QueryClause: {
				"START WITH <expr>",
				"CONNECT BY [ NOCYCLE ] <exprs>",
			},
			d.TableSuffix: {
				"{ SAMPLE | TABLESAMPLE } [ <word> ] ( <amount> [ ROWS ] ) [ { REPEATABLE | SEED } ( <expr> ) ]",
				"{ AT | BEFORE | END | CHANGES } ( { INFORMATION => <word> | <word> => <expr> } )",
				"RESAMPLE ( USING <expr> INCREMENT BY <expr> [ PARTITION BY <exprs> ] [ METADATA_COLUMNS <raw> ] )",
				"( { <word> => <expr> }, )",
			},
			d.JoinSuffix: {"MATCH_CONDITION ( <expr> )"},
			d.StarSuffix: {"ILIKE <string>"},
			d.Arguments:  {"SEMANTIC_VIEW <name> [ { METRICS | DIMENSIONS | FACTS } <raw> ]"},
		},
		Reserved: `ACCOUNT ALTER CONNECT CONNECTION CURRENT DATABASE DELETE DROP FOLLOWING GSCLUSTER ILIKE INCREMENT INSERT
			ISSUE OF ORGANIZATION REGEXP REVOKE RLIKE ROW ROWS SAMPLE SCHEMA SET SOME START TABLESAMPLE TRIGGER
			TRY_CAST UPDATE VIEW WHENEVER`,
	}
}
