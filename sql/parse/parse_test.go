package parse_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
)

func project(t testing.TB) parse.Options {
	return parse.Options{Dialect: lookup(t, "duckdb"), Templates: true}
}

// collect prints the nodes of a kind, in the order of the tree.
func collect(tree *ast.Node, kind ast.Kind, opts parse.Options) string {
	var found []string
	for n := range tree.All() {
		if n.Kind == kind {
			found = append(found, print.SQL(n, opts.Dialect))
		}
	}
	return strings.Join(found, " | ")
}

func TestSpellingsOfOneTree(t *testing.T) {
	for _, c := range []struct{ dialect, text, same string }{
		{"duckdb", "\uFEFFselect 'a\r\nb',\r\n\u00a0x y, from t u, -- c\r\n", "SELECT 'a\nb', x AS y FROM t AS u"},
		{"duckdb", "FROM t WHERE a", "SELECT * FROM t WHERE a"},
		{"duckdb", "FROM u: t SELECT b: a", "SELECT a AS b FROM t AS u"},
		{"duckdb", "TABLE t", "SELECT * FROM t"},
		{"duckdb", "SELECT a::int, Sum(b) FILTER (c), d NOTNULL", "SELECT CAST(a AS INT), SUM(b) FILTER (WHERE c), d IS NOT NULL"},
		{"duckdb", "SELECT e'a\\n\\x41\\'\\101', $x$'$x$ /* /* */ */", "SELECT 'a\nA''A', ''''"},
		{"duckdb", "SELECT 1 OFFSET 2 ROWS FETCH FIRST ROW ONLY", "SELECT 1 LIMIT 1 OFFSET 2"},
		{"duckdb", "FROM a JOIN b JOIN c ON x ON y", "FROM a JOIN (b JOIN c ON x) ON y"},
		{"duckdb", "SELECT INTERVAL n DAY", "SELECT INTERVAL (n) DAY"},
		{"duckdb", "drop  table -- why\n t", "drop table t"},
		{"duckdb", "MODEL (KIND full, start 2024-01-01, cron = '@daily',)", "MODEL (kind FULL, start '2024-01-01', cron '@daily')"},
		{"mysql", `SELECT "a\"" 'b' 'c\%', 1--1 x LIMIT 2, 3 # c`, `SELECT 'a"bc\\%', 1 - -1 AS x LIMIT 3 OFFSET 2`},
		{"bigquery", `SELECT """a'\u00e9""", r'\'' FROM my-p-1.d.t_*`, "SELECT 'a\\'é', '\\\\\\'' FROM `my-p-1`.d.`t_*`"},
		{"snowflake", `SELECT TOP 1 '\d' FROM VALUES (1) v ORDER BY 1 // c`, "SELECT 'd' FROM (VALUES (1)) AS v ORDER BY 1 LIMIT 1"},
		{"clickhouse", `SELECT '\d', "a\"b"`, "SELECT '\\\\d', `a\"b`"},
		{"clickhouse", "SELECT * EXCEPT a FROM t", "SELECT * EXCEPT (a) FROM t"},
		{"redshift", "SELECT TOP 1 DISTINCT a", "SELECT DISTINCT a LIMIT 1"},
		{"tsql", `SELECT TOP (1) a = b, c 'd', "e" ORDER BY 1`, "SELECT b AS a, c AS [d], [e] ORDER BY 1 LIMIT 1"},
	} {
		opts := parse.Options{Dialect: lookup(t, c.dialect), Templates: true}
		if got, want := mustParse(t, c.text, opts), mustParse(t, c.same, opts); !ast.Equal(got, want) {
			t.Errorf("%s: %q:\n got %v\nwant %v", c.dialect, c.text, got, want)
		}
		checkRoundTrip(t, c.text, opts)
	}
}

func TestPrecedence(t *testing.T) {
	for _, c := range []struct{ dialect, text, want string }{
		{"duckdb", "a OR NOT b = c AND d", "(a OR ((NOT (b = c)) AND d))"},
		{"duckdb", "a - b - c * -d ^ e", "((a - b) - (c * ((-d) ^ e)))"},
		{"duckdb", "a || b + c LIKE d IS NULL", "(((a || (b + c)) LIKE d) IS NULL)"},
		{"duckdb", "a BETWEEN b AND c AND d", "((a BETWEEN b AND c) AND d)"},
		{"duckdb", "a -> b = c", "(a -> (b = c))"},
		{"duckdb", "a ->> b = c", "((a ->> b) = c)"},
		{"postgres", "a AND j -> b = c", "(a AND ((j -> b) = c))"},
		{"postgres", "a <-> b<-1", "((a <-> b) < (-1))"},
		{"mysql", "a || b & c * d ^ e", "(a || (b & (c * (d ^ e))))"},
		{"bigquery", "a + b || c", "(a + (b || c))"},
		{"tsql", "a & b + c", "((a & b) + c)"},
	} {
		d := lookup(t, c.dialect)
		tree, err := parse.Expr(c.text, parse.Options{Dialect: d})
		if err != nil {
			t.Fatal(err)
		}
		explicit := ast.Rewrite(tree, func(n *ast.Node) *ast.Node {
			if n.Kind >= ast.Unary && n.Kind <= ast.Between {
				return ast.New(ast.Paren, "", n)
			}
			return n
		})
		if got := print.SQL(explicit, d); got != c.want {
			t.Errorf("%s: %s is %s, want %s", c.dialect, c.text, got, c.want)
		}
	}
}

func TestOnlyColumnsAreColumns(t *testing.T) {
	for _, c := range []struct{ dialect, text, want string }{
		{"duckdb", "SELECT extract(year FROM a), current_date, date_trunc(day, b), {k: c} FROM f(name = 1)", "a | day | b | c"},
		{"duckdb", "SELECT coalesce(j -> k), list_filter(l, x -> 1)", "j | k | l"},
		{"snowflake", "SELECT dateadd(day, n, day), v:a.b[i], s.f(x)", "n | day | v | i | x"},
		{"bigquery", "SELECT date_diff(day, week, WEEK(MONDAY))", "day | week"},
		{"spark", "SELECT datediff(day, a), datediff(day, b, c)", "day | a | b | c"},
		{"tsql", "SELECT convert(date, a) FROM t WITH (NOLOCK)", "a"},
	} {
		opts := parse.Options{Dialect: lookup(t, c.dialect)}
		if got := collect(mustParse(t, c.text, opts), ast.Column, opts); got != c.want {
			t.Errorf("%s: the columns of %s are %s, want %s", c.dialect, c.text, got, c.want)
		}
	}
}

func TestTablesInCommands(t *testing.T) {
	for text, want := range map[string]string{
		"INSERT INTO s.t (a) SELECT a FROM u ON CONFLICT DO UPDATE SET a = 1":        "s.t | u",
		"WITH c AS (SELECT 1 FROM u) UPDATE t SET a = extract(day FROM d) FROM v, w": "u | t | v | w",
		"DELETE FROM t USING u WHERE a IS DISTINCT FROM b":                           "t | u",
		"MERGE INTO t USING u ON a = b WHEN MATCHED THEN UPDATE SET a = 1":           "t | u",
		"GRANT SELECT, UPDATE ON TABLE s.t, s.u TO a, b":                             "s.t | s.u",
		"REVOKE SELECT ON t FROM reader":                                             "t",
		"GRANT USAGE ON SCHEMA s TO reader":                                          "",
		"CREATE INDEX IF NOT EXISTS i ON s.t_@{x} USING art (a)":                     "s.t_@{x}",
		"DROP VIEW IF EXISTS v":                                                      "v",
		"CREATE MACRO m(a) AS TABLE SELECT a FROM t":                                 "t",
		"CREATE TRIGGER g AFTER INSERT ON t BEGIN DELETE FROM u; END":                "t | u",
	} {
		script := mustParse(t, text, project(t))
		if got := collect(script, ast.Name, project(t)); got != want || len(script.Kids) != 1 {
			t.Errorf("%s: %d statements with the tables %q, want one with %q", text, len(script.Kids), got, want)
		}
		checkRoundTrip(t, text, project(t))
	}
}

func TestAColumnListIsNoMacroCall(t *testing.T) {
	script := mustParse(t, "CREATE INDEX i ON @this_model(a); INSERT INTO @t (a) VALUES (@f (1))", project(t))
	if got := collect(script, ast.MacroCall, project(t)); got != "@f(1)" {
		t.Errorf("got the calls %s", got)
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ text, at, message string }{
		{"SELECT a, FROM WHERE", "WHERE", `expected a table, found "WHERE"`},
		{"SELECT FROM t", "FROM", "expected an expression"},
		{"SELEC 1", "SELEC", "expected a statement"},
		{"SELECT a +", "+", "found the end of the text"},
		{"SELECT f(a FROM t", "t", `expected "," or ")"`},
		{"SELECT a b c", "c", `unexpected "c"`},
		{"SELECT a AS FROM t", "FROM", "expected a name"},
		{"SELECT a FROM t GROUP BY a WHERE b", "WHERE b", "out of order"},
		{"SELECT a FROM t LIMIT 1 WHERE b", "WHERE", "unexpected"},
		{"SELECT CASE WHEN a THEN b FROM t", "FROM", "expected END"},
		{"SELECT 'a", "'", "never closed"},
		{`SELECT "a`, `"`, "never closed"},
		{"SELECT 1 /* a", "/*", "never closed"},
		{"JINJA_QUERY_BEGIN; SELECT 1", "JINJA_QUERY_BEGIN", "no JINJA_END"},
		{"MODEL (name a.b) SELECT 1", "SELECT", `";" after the header`},
		{"MODEL (name a.b kind FULL)", "kind", `expected "," or ")"`},
		{"MODEL (name)", ")", "a value for name"},
		{"ON_VIRTUAL_UPDATE_BEGIN; DROP TABLE t;", ";", "expected ON_VIRTUAL_UPDATE_END"},
	} {
		_, err := parse.Script(c.text, project(t))
		fault, ok := errors.AsType[*parse.Error](err)
		if !ok || c.text[fault.Start:fault.End] != c.at || !strings.Contains(fault.Message, c.message) {
			t.Errorf("%s: got %#v, want %q at %q", c.text, err, c.message, c.at)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, c := range [][4]string{
		{"SELECT ", "(", "1", ")"}, {"", "(", "SELECT 1", ")"}, {"SELECT ", "f(", "1", ")"}, {"SELECT ", "NOT ", "a", ""},
		{"SELECT ", "[", "1", "]"}, {"FROM ", "(", "t", ")"}, {"", "FROM (", "FROM t", ")"}, {"SELECT ", "@f(", "1", ")"},
		{"SELECT a::", "STRUCT(a ", "INT", ")"}, {"SELECT ", "CASE WHEN a THEN ", "1", " END"}, {"SELECT ", "INTERVAL (", "1", ") DAY"},
		{"", "WITH a AS (", "SELECT 1", ") SELECT 1"}, {"INSERT INTO t ", "SELECT (", "1", ")"}, {"", "@f(DROP TABLE ", "t", ")"},
		{"MODEL (", "kind X (", "a 1", ")"}, {"SELECT 1 GROUP BY ", "ROLLUP (", "a", ")"}, {"SELECT ", "@f(x -> ", "1", ")"},
		{"SELECT a::", "@f(a::", "INT", ")"}, {"", "SELECT 1 UNION WITH a AS (SELECT 1) ", "SELECT 1", ""},
	} {
		const levels = 5 * parse.MaxDepth
		_, err := parse.Script(c[0]+strings.Repeat(c[1], levels)+c[2]+strings.Repeat(c[3], levels), project(t))
		if err == nil || !strings.Contains(err.Error(), "levels deep") {
			t.Errorf("%q: got %v", c, err)
		}
	}
	if _, err := parse.Script("SELECT 1"+strings.Repeat("+1", parse.MaxChain+1), project(t)); err == nil || !strings.Contains(err.Error(), "chain") {
		t.Errorf("got %v for too long a chain", err)
	}
}

func TestWideQueries(t *testing.T) {
	for _, text := range []string{
		"SELECT 0" + strings.Repeat(" UNION ALL SELECT 1 -- c\n", 5000),
		"SELECT 0" + strings.Repeat(", a AS b -- c\n", 2000),
		"SELECT 0" + strings.Repeat(" + a", 10000) + " WHERE a" + strings.Repeat(" OR a = 1 -- c\n", 10000),
		"SELECT " + strings.Repeat("f(", 900) + strings.Repeat(")", 900),
	} {
		checkRoundTrip(t, text, project(t))
	}
}

func TestDescriptions(t *testing.T) {
	script := mustParse(t, "/* One */\n-- Two\nMODEL (name t);\nSELECT\n a, -- after\n -- above\n b,\n c AND d /* whole */\n , e -- last\nFROM t", project(t))
	var got []string
	for _, n := range slices.Concat(script.Kids[:1], script.Kids[1].KidsOf(ast.Projections)) {
		got = append(got, fmt.Sprint(n.CommentTexts()))
	}
	if want := "[One Two] [after] [above] [whole] [last]"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	checkRoundTrip(t, read(t, "comments.sql"), project(t))
}

func TestSpans(t *testing.T) {
	const text = "SELECT é, t.a + f(1) AS b, FROM s.t u"
	var got []string
	for n := range mustParse(t, text, project(t)).All() {
		if start, end := n.Range(); n.Kind == ast.Alias || n.Kind == ast.Call || n.Kind == ast.Table || n.Kind == ast.Projections {
			got = append(got, text[start:end])
		}
	}
	if want := []string{"é, t.a + f(1) AS b", "t.a + f(1) AS b", "f(1)", "s.t u"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPropertyValues(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"name", "a.b_@{c}", "(Name (Ident a) (MacroIdent b_@{c}))"},
		{"kind", "seed (path 'a')", "(Props SEED (Property path (String a)))"},
		{"columns", "(a INT[])", "(Tuple (ColumnDef (Ident a) (Type ARRAY (Type INT))))"},
		{"columns", "(a, b)", "(Tuple (Column (Ident a)) (Column (Ident b)))"},
		{"start", "2024-01-01 10:00:00", "(String 2024-01-01 10:00:00)"},
		{"cron", "@daily", "(MacroVar daily)"},
		{"when_matched", "WHEN MATCHED THEN DELETE", "(List (MergeWhen MATCHED (MergeAction DELETE)))"},
	} {
		if got, err := parse.PropertyValue(c.name, c.text, project(t)); err != nil || got.String() != c.want {
			t.Errorf("%s %s: got %v (%v), want %s", c.name, c.text, got, err, c.want)
		}
	}
}
