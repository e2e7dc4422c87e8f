package translate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
	"github.com/weftsql/weft/sql/translate"
)

func lookup(name string) *dialect.Dialect {
	d, err := dialects.Lookup(name)
	if err != nil {
		panic(err)
	}
	return d
}

// transpile takes a text from each dialect to the next.
func transpile(text string, through ...string) (string, error) {
	for i := 1; i < len(through); i++ {
		from, to := lookup(through[i-1]), lookup(through[i])
		tree, err := parse.Script(text, parse.Options{Dialect: from, Templates: true})
		if err != nil {
			return "", err
		}
		if tree, err = translate.Tree(tree, translate.Options{From: from, To: to, Catalog: catalog}); err != nil {
			return "", err
		}
		text = print.SQL(tree, to)
	}
	return text, nil
}

func TestText(t *testing.T) {
	for _, c := range []struct{ name, from, to, text, want string }{
		{"same dialect", "snowflake", "snowflake", "SELECT HLL_EXPORT(a) FROM u ORDER BY a DESC", "SELECT HLL_EXPORT(a) FROM u ORDER BY a DESC"},
		{"user's functions", "snowflake", "postgres", "SELECT mine(NVL(a, 1)), lib.nvl(a) FROM u", "SELECT mine(coalesce(a, 1)), lib.nvl(a) FROM u"},
		{"a helper's name", "mysql", "duckdb", "SELECT _text(a)", "SELECT _text(a)"},
		{"macros", "snowflake", "duckdb", "SELECT @EACH([1], k -> NVL(a, k)), @x FROM @{y} WHERE @IF(@z, a, b)", "SELECT @EACH([1], k -> coalesce(a, k)), @x FROM @{y} WHERE @IF(@z, a, b)"},
		{"statements", "tsql", "duckdb", "GRANT SELECT ON u TO r; INSERT INTO u SELECT ISNULL(a, 0) FROM v", "GRANT SELECT ON u TO r; INSERT INTO u SELECT coalesce(a, 0) FROM v"},
		{"one name in two spellings", "duckdb", "postgres", `SELECT total FROM (SELECT 1 AS "Total") AS q`, `SELECT total FROM (SELECT 1 AS total) AS q`},
		{"a name that the target reserves", "duckdb", "mysql", "SELECT rank FROM u", "SELECT `rank` FROM u"},
		{"conditions as values", "duckdb", "tsql", "SELECT a IS NULL AS b FROM u WHERE c AND TRUE",
			"SELECT CAST(CASE WHEN a IS NULL THEN 1 ELSE 0 END AS BIT) AS b FROM u WHERE c <> 0 AND 1 = 1"},
		{"lateral join", "duckdb", "tsql", "SELECT 1 FROM u LEFT JOIN LATERAL (SELECT u.a) AS v ON TRUE", "SELECT 1 FROM u OUTER APPLY (SELECT u.a) AS v"},
		{"union", "postgres", "bigquery", "SELECT 1 UNION SELECT 2", "SELECT 1 UNION DISTINCT SELECT 2"},
	} {
		if got, err := transpile(c.text, c.from, c.to); err != nil || got != c.want {
			t.Errorf("%s:\n got %s, %v\nwant %s", c.name, got, err, c.want)
		}
	}
}

func TestKeepFolding(t *testing.T) {
	for from, want := range map[string]string{
		"duckdb":    `SELECT id, "total" FROM app.u JOIN "Kept"."As Is" ON TRUE`,
		"snowflake": `SELECT "ID", "Total" FROM "APP"."U" JOIN "Kept"."As Is" ON TRUE`,
	} {
		opts := translate.Options{From: lookup(from), To: lookup("postgres"), KeepFolding: true}
		tree, err := parse.Query(`SELECT Id, "Total" FROM App.U JOIN "Kept"."As Is" ON TRUE`, parse.Options{Dialect: opts.From})
		if err == nil {
			tree, err = translate.Tree(tree, opts)
		}
		if err != nil || print.SQL(tree, opts.To) != want {
			t.Errorf("%s: got %s, %v", from, tree, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	nested := strings.Repeat("GREATEST(a, ", 40) + "b" + strings.Repeat(")", 40)
	for _, c := range []struct{ from, to, text, at, message string }{
		{"snowflake", "duckdb", "SELECT 1 + SOUNDEX(a)", "SOUNDEX(a)", "function SOUNDEX from snowflake to duckdb"},
		{"snowflake", "duckdb", "SELECT TO_CHAR(d, 'YYYY-J')", "TO_CHAR(d, 'YYYY-J')", `at "J"`},
		{"snowflake", "duckdb", "SELECT TO_DATE(s, f)", "TO_DATE(s, f)", "must be a constant"},
		{"snowflake", "duckdb", "SELECT * FROM u AT (OFFSET => -1)", "AT (OFFSET => -1)", "AT"},
		{"snowflake", "mysql", "SELECT ARRAY_AGG(a) FROM u", "ARRAY_AGG(a)", "function ARRAY_AGG"},
		{"postgres", "duckdb", "SELECT a::inet", "inet", "type INET"},
		{"duckdb", "postgres", "SELECT lag(a IGNORE NULLS) OVER () FROM u", "lag(a IGNORE NULLS) OVER ()", "IGNORE NULLS"},
		{"duckdb", "postgres", "SELECT * EXCLUDE (a) FROM u", "EXCLUDE (a)", "not known"},
		{"duckdb", "mysql", "SELECT a FROM u GROUP BY CUBE (a)", "CUBE (a)", "CUBE"},
		{"duckdb", "mysql", "SELECT greatest(random(), a)", "greatest(random(), a)", "RANDOM more than once"},
		{"duckdb", "mysql", "SELECT a" + strings.Repeat(" || a", 2000), "", "too large"},
		{"duckdb", "bigquery", "SELECT a" + strings.Repeat(" % a", 2000), "", "too large"},
		{"bigquery", "duckdb", "SELECT " + nested, "", "too large"},
	} {
		_, err := transpile(c.text, c.from, c.to)
		fault, ok := errors.AsType[*translate.Error](err)
		if !ok || c.at != "" && c.text[fault.Start:fault.End] != c.at || !strings.Contains(fault.Error(), c.message) {
			t.Errorf("%s: got %#v, want an error at %s that says %s", c.text, err, c.at, c.message)
		}
	}
}

func BenchmarkTree(b *testing.B) {
	from, to := lookup("snowflake"), lookup("postgres")
	tree, err := parse.Query(`SELECT g, IFF(n > 0, x / n, 0) AS share, DATEADD(day, 1, d) AS due, j:k.v::VARCHAR AS v FROM t
		QUALIFY ROW_NUMBER() OVER (PARTITION BY g ORDER BY ts DESC) = 1`, parse.Options{Dialect: from})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := translate.Tree(tree, translate.Options{From: from, To: to, Catalog: catalog}); err != nil {
			b.Fatal(err)
		}
	}
}
