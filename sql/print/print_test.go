package print_test

import (
	"fmt"
	"testing"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
	"pgregory.net/rapid"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func in(name string) *dialect.Dialect { return must(dialects.Lookup(name)) }

func script(text, name string) *ast.Node {
	return must(parse.Script(text, parse.Options{Dialect: in(name), Templates: true}))
}

func ExamplePretty() {
	tree := script(`-- Sales by day
model (name shop.daily, kind full);
with s as (select * from Sales where paid and amount > 0) select cast(sold_at as date) day, -- in UTC
Sum(amount) total from s left join Shops using (shop_id) group by 1`, "duckdb")
	fmt.Println(print.Pretty(tree, in("duckdb"), print.Options{Normalize: true, FunctionCase: "upper", RewriteCasts: true}))
	// Output:
	// -- Sales by day
	// MODEL (
	//   name shop.daily,
	//   kind FULL
	// );
	//
	// WITH s AS (
	//   SELECT
	//     *
	//   FROM sales
	//   WHERE
	//     paid
	//     AND amount > 0
	// )
	// SELECT
	//   sold_at::DATE AS day, -- in UTC
	//   SUM(amount) AS total
	// FROM s
	// LEFT JOIN shops
	//   USING (shop_id)
	// GROUP BY
	//   1
}

func ExampleSQL() {
	tree := script(`SELECT "a b"::INT, 'it''s' FROM t ORDER BY 1 LIMIT 5`, "duckdb")
	for _, name := range []string{"postgres", "bigquery", "tsql"} {
		fmt.Println(print.SQL(tree, in(name)))
	}
	// Output:
	// SELECT "a b"::INT, 'it''s' FROM t ORDER BY 1 LIMIT 5
	// SELECT CAST(`a b` AS INT), 'it\'s' FROM t ORDER BY 1 LIMIT 5
	// SELECT TOP 5 CAST([a b] AS INT), 'it''s' FROM t ORDER BY 1
}

func TestStyle(t *testing.T) {
	got := print.Pretty(script("SELECT a, -- one\nCOALESCE(first_name, last_name) FROM `D.T`, E.U", "bigquery"), in("bigquery"),
		print.Options{Pad: 1, Indent: 4, MaxWidth: 20, LeadingComma: true, FunctionCase: "lower", Normalize: true})
	want := "SELECT\n a -- one\n , coalesce(\n     first_name\n     , last_name\n )\nFROM `D.T`\n , E.U"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSpellingInOtherDialects(t *testing.T) {
	for _, c := range []struct{ from, text, to, want string }{
		{"duckdb", "SELECT 1 LIMIT 2 OFFSET 3", "trino", "SELECT 1 OFFSET 3 LIMIT 2"},
		{"duckdb", "SELECT 1 LIMIT 2 OFFSET 3", "tsql", "SELECT 1 OFFSET 3 ROWS FETCH FIRST 2 ROWS ONLY"},
		{"tsql", "SELECT TOP 1 a FROM t ORDER BY a", "duckdb", "SELECT a FROM t ORDER BY a LIMIT 1"},
		{"tsql", "SELECT TOP 1 a UNION SELECT b", "duckdb", "(SELECT a LIMIT 1) UNION SELECT b"},
		{"duckdb", "SELECT [1]::INT[], * EXCLUDE (a)", "bigquery", "SELECT CAST([1] AS ARRAY<INT>), * EXCEPT (a)"},
		{"duckdb", "SELECT [1]::INT[], lag(a IGNORE NULLS) OVER w", "trino", "SELECT CAST(ARRAY[1] AS ARRAY(INT)), lag(a) IGNORE NULLS OVER w"},
		{"postgres", "SELECT a AND j ->> 'k' = 'v'", "duckdb", "SELECT a AND (j ->> 'k') = 'v'"},
		{"bigquery", "SELECT a + b || c, INTERVAL n + 1 DAY", "duckdb", "SELECT a + (b || c), INTERVAL (n + 1) DAY"},
	} {
		if got := print.SQL(script(c.text, c.from), in(c.to)); got != c.want {
			t.Errorf("%s to %s:\n got %s\nwant %s", c.from, c.to, got, c.want)
		}
	}
}

func TestSubstitutedNodesStayWhole(t *testing.T) {
	value := func(text string) *ast.Node { return script(text, "duckdb").Kids[0] }
	expr := func(text string) *ast.Node { return value("SELECT " + text).KidsOf(ast.Projections)[0] }
	for _, c := range []struct {
		text string
		x    *ast.Node
		want string
	}{
		{"SELECT 1 - @x, @x - 1, -@x, @x::INT", expr("a - b"), "SELECT 1 - (a - b), a - b - 1, -(a - b), CAST(a - b AS INT)"},
		{"SELECT -@x, 1 -@x, @x::TEXT", ast.NewInt(-1), "SELECT - -1, 1 - -1, CAST(-1 AS TEXT)"},
		{"SELECT NOT @x, @x = c, @x AND c", expr("a = b"), "SELECT NOT a = b, (a = b) = c, a = b AND c"},
		{"SELECT c AND @x, c BETWEEN @x AND d", expr("a OR b"), "SELECT c AND (a OR b), c BETWEEN (a OR b) AND d"},
		{"SELECT f(@x), a IN (@x), (@x) FROM @x", value("SELECT 1"), "SELECT f((SELECT 1)), a IN (SELECT 1), (SELECT 1) FROM (SELECT 1)"},
		{"@x INTERSECT SELECT 3", value("SELECT 1 UNION SELECT 2"), "(SELECT 1 UNION SELECT 2) INTERSECT SELECT 3"},
		{"SELECT 1 AS @x", ast.NewIdent("order"), `SELECT 1 AS "order"`},
		{"SELECT 1 AS @x", ast.NewIdent(`a"; --`), `SELECT 1 AS "a""; --"`},
	} {
		tree := ast.Rewrite(script(c.text, "duckdb"), func(n *ast.Node) *ast.Node {
			if n.Kind == ast.MacroVar {
				return c.x
			}
			return n
		})
		if got := print.SQL(tree, in("duckdb")); got != c.want {
			t.Errorf(" got %s\nwant %s", got, c.want)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := in(rapid.SampledFrom(dialects.Names()).Draw(t, "dialect"))
		text := rapid.StringOf(rapid.RuneFrom([]rune("'\"`[]\\$%_-/*;\n\r\tn0é "))).Draw(t, "text")
		literal := ast.NewString(text)
		if rapid.Bool().Draw(t, "raw") {
			literal = literal.WithFlags(ast.Raw)
		}
		want := ast.NewAlias(literal, ast.NewQuoted(text))
		if got, err := parse.Expr(print.SQL(want, d), parse.Options{Dialect: d}); err != nil || !ast.Equal(got, want) {
			t.Fatalf("%s is read as %v (%v)", print.SQL(want, d), got, err)
		}
	})
}

func TestAnyTreeOfOperatorsIsReadBack(t *testing.T) {
	var grow func(t *rapid.T, depth int) *ast.Node
	grow = func(t *rapid.T, depth int) *ast.Node {
		switch operator := rapid.SampledFrom([]string{"", "NOT", "~", "IS NULL", "BETWEEN", "OR", "AND", "=", "LIKE", "||", "&", "^", "-", "*"}).Draw(t, "operator"); {
		case depth == 0 || operator == "":
			return ast.NewInt(depth)
		case operator == "NOT", operator == "~":
			return ast.New(ast.Unary, operator, grow(t, depth-1))
		case operator == "IS NULL":
			return ast.New(ast.Postfix, operator, grow(t, depth-1))
		case operator == "BETWEEN":
			return ast.New(ast.Between, operator, grow(t, depth-1), grow(t, depth-1), grow(t, depth-1))
		default:
			return ast.NewBinary(grow(t, depth-1), operator, grow(t, depth-1))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		d, want := in(rapid.SampledFrom(dialects.Names()).Draw(t, "dialect")), grow(t, 4)
		got, err := parse.Expr(print.SQL(want, d), parse.Options{Dialect: d})
		if err != nil || !ast.Equal(ast.Rewrite(got, (*ast.Node).Unparen), want) {
			t.Fatalf("%v is printed as %s (%v)", want, print.SQL(want, d), err)
		}
	})
}
