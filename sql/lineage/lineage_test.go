package lineage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/lineage"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/scope"
)

func catalog(name *ast.Node) scope.Table {
	return scope.Table{Columns: map[string][]string{"t": {"id", "a", "b"}, "u": {"id", "c"}}[name.Dotted()]}
}

// In the wanted texts = is a column passed on unchanged, and < one that is computed.
func TestOf(t *testing.T) {
	chain := "WITH c0 AS (SELECT a FROM t)"
	for i := range 100 {
		chain += fmt.Sprintf(", c%[2]d AS (SELECT l.a + r.a AS a FROM c%[1]d l, c%[1]d r)", i, i+1)
	}
	for sql, want := range map[string]string{
		"SELECT a AS x, a + b AS y, 1 AS z FROM t WHERE id > 0":       "x = t.a; y < t.a t.b; z <",
		"WITH c(p) AS (SELECT b, a FROM t) FROM c":                    "p = t.b; a = t.a",
		"SELECT p FROM t AS r(k, p)":                                  "p = t.a",
		"SELECT a FROM t UNION SELECT c FROM u":                       "a = t.a u.c",
		"SELECT a FROM t UNION SELECT c + 1 FROM u":                   "a < t.a u.c",
		"SELECT id FROM t FULL JOIN u USING (id)":                     "id = t.id u.id",
		"SELECT (SELECT max(c) FROM u WHERE u.id = t.id) AS m FROM t": "m < u.c",
		"SELECT sum(a) OVER w AS s FROM t WINDOW w AS (ORDER BY b)":   "s < t.a t.b",
		"SELECT to_json(u) AS j, c.field FROM u":                      "j < u.id u.c; field < u.c",
		"SELECT z + 1 AS y, y * 2 AS w FROM n":                        "y < n.z; w < n.z",
		"SELECT z, y FROM (SELECT *, z + 1 AS y FROM (FROM n))":       "z = n.z; y < n.z",
		"SELECT z FROM (SELECT * REPLACE (1 AS z) FROM n)":            "z < n.*",
		"FROM n": "* < n.*",
		"SELECT item FROM t, unnest(a) AS l(item)":                                  "item < t.a",
		"WITH RECURSIVE r AS (SELECT a FROM t UNION SELECT a + c FROM r, u) FROM r": "a < t.a u.c",
		chain + " FROM c100": "a < t.a",
	} {
		query, err := parse.Query(sql, parse.Options{Dialect: duckdb.Dialect()})
		if err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		var texts []string
		for _, column := range lineage.Of(scope.Resolve(query, duckdb.Dialect(), catalog)) {
			text := column.Name + map[bool]string{true: " =", false: " <"}[column.Unchanged]
			for _, origin := range column.Origins {
				text += " " + origin.Table.Dotted() + "." + origin.Column
			}
			texts = append(texts, text)
		}
		if got := strings.Join(texts, "; "); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func ExampleOf() {
	d := duckdb.Dialect()
	query, _ := parse.Query("WITH o AS (FROM shop.orders) SELECT price * units AS total FROM o", parse.Options{Dialect: d})
	for _, origin := range lineage.Of(scope.Resolve(query, d, nil))[0].Origins {
		fmt.Println(origin.Table.Dotted(), origin.Column)
	}
	// Output:
	// shop.orders price
	// shop.orders units
}
