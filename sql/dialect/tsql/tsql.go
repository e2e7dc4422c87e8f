// Package tsql is the SQL of SQL Server, Azure SQL and Fabric.
package tsql

import d "github.com/weftsql/weft/sql/dialect"

// Dialect gives the dialect.
func Dialect() *d.Dialect { return build() }

var build = d.Define(func() d.Dialect {
	return d.Dialect{
		Name:      "tsql",
		Case:      d.CaseInsensitive,
		Functions: d.NewFunctions(d.StandardFunctions(), functions()),
		Scoping:   d.Scoping{ImplicitRecursion: true},
		Grammar:   grammar(),
	}
})

func grammar() d.Grammar {
	return d.Grammar{
		Features:    d.NestedComments | d.HashIdents | d.AtParams | d.EqualsAliases | d.StringAliases | d.TopClause | d.SeparateStrings,
		IdentQuotes: `["`,
		Limit:       d.Top,
		Operators:   map[d.Precedence]string{d.Compare: "!<,!>", d.Add: "&,|,^", d.Sign: "::", d.Assign: "+=,-=,*=,/="},
		Rules: d.Rules{
			d.QueryClause: {"FOR { XML | JSON | BROWSE } [ { <option> [ <option> ] [ ( <string> ) ] }, ]", "OPTION ( <raw> )"},
			d.TableSuffix: {
				"WITH ( <raw> )",
				"( { NOLOCK | READUNCOMMITTED | READPAST | HOLDLOCK | UPDLOCK | TABLOCK | NOEXPAND }, )",
				`FOR SYSTEM_TIME { AS OF <operand> | FROM <operand> TO <operand> | BETWEEN <operand> AND <operand>
				| CONTAINED IN ( <exprs> ) | ALL }`,
			},
			d.Operand:   {"NEXT VALUE FOR <name> [ OVER ( ORDER BY <order> ) ]"},
			d.Arguments: {"PARSE <expr> AS <type> [ USING <expr> ]", "TRY_PARSE <expr> AS <type> [ USING <expr> ]", "OPENROWSET BULK <raw>"},
		},
		Reserved: `ADD ALTER AUTHORIZATION BACKUP BEGIN BREAK BROWSE BULK CASCADE CHECKPOINT CLOSE CLUSTERED COMMIT COMPUTE
			CONTAINS CONTINUE CONVERT CURRENT CURSOR DATABASE DBCC DEALLOCATE DECLARE DELETE DENY DISK DISTRIBUTED
			DOUBLE DROP DUMP ERRLVL ESCAPE EXEC EXECUTE EXIT EXTERNAL FILE FILLFACTOR FREETEXT FUNCTION GOTO
			HOLDLOCK IDENTITY IF INDEX INSERT KEY KILL LINENO LOAD MERGE NATIONAL NOCHECK NONCLUSTERED OF OFF
			OFFSETS OPEN OPTION OVER PERCENT PIVOT PLAN PRECISION PRINT PROC PROCEDURE PUBLIC RAISERROR READ
			RECONFIGURE REPLICATION RESTORE RESTRICT RETURN REVERT REVOKE ROLLBACK ROWCOUNT RULE SAVE SCHEMA SET
			SETUSER SHUTDOWN SOME STATISTICS TABLESAMPLE TEXTSIZE TOP TRAN TRANSACTION TRIGGER TRUNCATE UNPIVOT
			UPDATE USE VARYING VIEW WAITFOR WHILE`,
	}
}
