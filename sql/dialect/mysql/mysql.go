// Package mysql is the SQL of MySQL and MariaDB.
package mysql

import d "github.com/weftsql/weft/sql/dialect"

// Dialect gives the dialect.
func Dialect() *d.Dialect { return build() }

var build = d.Define(func() d.Dialect {
	return d.Dialect{
		Name:      "mysql",
		Case:      d.CaseSensitive,
		Functions: d.NewFunctions(d.StandardFunctions(), functions()),
		Grammar:   grammar(),
	}
})

func grammar() d.Grammar {
	return d.Grammar{
		Features: d.HashComments | d.SpacedComments | d.Hints | d.DigitIdents | d.AtParams | d.IntervalExprs |
			d.StringAliases | d.ValuesRows,
		IdentQuotes:  "`",
		StringQuotes: `"`,
		Escapes:      d.Escapes{Letters: "0bnrtZ", Kept: "%_"},
		Operators: map[d.Precedence]string{
			d.Assign: ":=", d.Or: "||", d.Xor: "XOR", d.And: "&&", d.Compare: "<=>", d.Like: "REGEXP,RLIKE,SOUNDS,MEMBER",
			d.Multiply: "DIV,MOD", d.Power: "^", d.Sign: "->,->>",
		},
		Prefixes: map[d.Precedence]string{d.Sign: "!,BINARY"},
		Modifiers: []string{
			"DISTINCTROW", "HIGH_PRIORITY", "STRAIGHT_JOIN", "SQL_SMALL_RESULT", "SQL_BIG_RESULT", "SQL_BUFFER_RESULT",
			"SQL_CACHE", "SQL_NO_CACHE", "SQL_CALC_FOUND_ROWS",
		},
		Rules: d.Rules{
			d.QueryClause: {"LOCK IN SHARE MODE", "WITH ROLLUP", "INTO { OUTFILE | DUMPFILE } <string>"},
			d.TableSuffix: {
				"{ USE | IGNORE | FORCE } { INDEX | KEY } [ FOR { JOIN | ORDER BY | GROUP BY } ] ( [ { <ident> }, ] )",
				"PARTITION ( { <ident> }, )",
				"FOR SYSTEM_TIME { AS OF <operand> | ALL | BETWEEN <operand> AND <operand> | FROM <operand> TO <operand> }",
			},
			d.CallSuffix: {"AGAINST ( <operand> [ IN NATURAL LANGUAGE MODE | IN BOOLEAN MODE ] [ WITH QUERY EXPANSION ] )"},
		},
		Reserved: `ACCESSIBLE ADD ALTER ANALYZE BEFORE BIGINT BINARY BLOB BOTH CALL CASCADE CHANGE CHAR CHARACTER CONDITION
			CONTINUE CONVERT CUBE CUME_DIST CURSOR DATABASE DATABASES DEC DECIMAL DECLARE DELAYED DELETE DENSE_RANK
			DESCRIBE DIV DOUBLE DROP DUAL EACH ELSEIF EMPTY ENCLOSED ESCAPED EXIT EXPLAIN FIRST_VALUE FLOAT FORCE
			FULLTEXT FUNCTION GENERATED GET GROUPING GROUPS IF IGNORE INDEX INFILE INOUT INSERT INT INTEGER ITERATE
			KEY KEYS KILL LAG LAST_VALUE LEAD LEADING LEAVE LINES LOAD LOCK LONG LOOP MATCH MAXVALUE MOD NTH_VALUE
			NTILE NUMERIC OF OPTIMIZE OPTION OUT OUTFILE OVER PARTITION PERCENT_RANK PRECISION PROCEDURE PURGE RANGE
			RANK READ READS REAL RECURSIVE REGEXP RELEASE RENAME REPEAT REPLACE REQUIRE RESTRICT RETURN REVOKE RLIKE
			ROW ROWS ROW_NUMBER SCHEMA SCHEMAS SEPARATOR SET SHOW SIGNAL SMALLINT SPATIAL SQL SSL STARTING STORED
			SYSTEM TERMINATED TINYINT TRAILING TRIGGER UNDO UNLOCK UNSIGNED UPDATE USAGE USE VARCHAR VARYING VIRTUAL
			WHILE WRITE XOR YEAR_MONTH ZEROFILL`,
	}
}
