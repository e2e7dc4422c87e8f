package parse_test

import (
	"testing"

	"github.com/weftsql/weft/sql/parse"
)

// Each of these once broke a round trip under the fuzzer. It must be refused or else survive one, as listed.
func TestFuzzFindings(t *testing.T) {
	for _, c := range []struct {
		dialect, text string
		parses        bool
	}{
		{"duckdb", "SELECT''%INTERVAL()C", true},
		{"duckdb", "SELECT 1 . 1", false},
		{"duckdb", "SELECT a = ANY (b) ^ c", false},
		{"duckdb", "SELECT a \n-- c\n ,", true},
		{"duckdb", "SELECT a, , b", false},
		{"duckdb", "SELECT *COLUMNS(a) = b", true},
		{"duckdb", "FROM a JOIN b USING $0", false},
		{"duckdb", "SELECT \xe6(0)", true},
		{"duckdb", "SELECT a BETWEEN 0 AND 0 .f()", false},
		{"duckdb", "@f(UPDATE a, , )", false},
		{"duckdb", "SELECT f() IGNORE NULLS", true},
		{"duckdb", "SELECT a::ARRAY<b INT>", true},
		{"spark", "SELECT ARRAY<INT>[]", true},
		{"bigquery", "SELECT f(IGNORE NULLS LIMIT 0)", true},
		{"bigquery", "FROM a..00", true},
		{"spark", "SELECT f().*. 0", false},
		{"duckdb", "SELECT f() FROM first nulls", true},
		{"trino", "SELECT 1 WINDOW a AS $0", false},
		{"duckdb", "INSERT INTO t SELECT a,ON CONFLICT DO NOTHING", true},
		{"tsql", "SELECT a = b = 0", false},
		{"clickhouse", "@WITH(0) f() @query()", true},
		{"mysql", "SET a = 1--#c\n1", true},
		{"mysql", "VALUES -- c\n ROW(1)", true},
		{"spark", "SELECT ALL /*+ hint */ b", true},
		{"spark", "SELECT transform(a) USING 'cat' t", true},
		{"snowflake", "SELECT a(0 IGNORE NULLS)()", false},
		{"clickhouse", "SELECT a LIMIT 5 WITH TIES, 1", false},
		{"tsql", "SELECT 0 LIMIT 0--", true},
		{"tsql", "SELECT TOP 1 rows", true},
	} {
		opts := parse.Options{Dialect: lookup(t, c.dialect), Templates: true}
		if c.parses {
			checkRoundTrip(t, c.text, opts)
		} else if _, err := parse.Script(c.text, opts); err == nil {
			t.Errorf("%s: %q is accepted", c.dialect, c.text)
		}
	}
}
