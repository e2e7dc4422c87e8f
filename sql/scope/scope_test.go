package scope_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/scope"
)

// Any other table is unknown.
var tables = map[string][]string{"t": {"id", "a", "b"}, "u": {"c", "id"}, "s.v": {"id", "x"}}

func catalog(name *ast.Node) scope.Table {
	return scope.Table{Columns: tables[strings.ToLower(name.Dotted())]}
}

// read parses a query in DuckDB's dialect, or in the one named before a colon and a tab.
func read(t testing.TB, sql string) (*ast.Node, *dialect.Dialect) {
	t.Helper()
	name, text, found := strings.Cut(sql, ":\t")
	if !found {
		name, text = "duckdb", sql
	}
	d, err := dialects.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	script, err := parse.Script(text, parse.Options{Dialect: d})
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return script.Kids[0], d
}

func resolve(t testing.TB, sql string) *scope.Result {
	t.Helper()
	query, d := read(t, sql)
	return scope.Resolve(query, d, catalog)
}

func TestTables(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT (SELECT 1 FROM a.b.c) FROM t JOIN (u, s.v) ON id IN (FROM w)": "a.b.c t u s.v w",
		"WITH t AS (FROM t), u AS (FROM T) FROM u, s.u":                       "t s.u",
		"WITH a AS (FROM b), b AS (SELECT 1) FROM a":                          "b",
		"SELECT (WITH c AS (SELECT 1) FROM c) FROM c":                         "c",
		"WITH c AS (SELECT 1) FROM c UNION ALL FROM c":                        "",
		"WITH r AS (SELECT 1 UNION ALL FROM r) FROM r":                        "r",
		"WITH RECURSIVE r AS (SELECT 1 UNION ALL FROM r) FROM r":              "",
		"WITH RECURSIVE r AS (FROM r UNION ALL FROM r), n AS (FROM n) FROM r": "r n",
		"FROM read_csv('t'), 'u.csv', s.f(1)":                                 "",
		"WITH c AS (FROM t) PIVOT c ON a USING sum(b)":                        "t",
		"INSERT INTO s.log SELECT * FROM t":                                   "s.log t",
	} {
		var names []string
		for _, name := range scope.Tables(read(t, sql)) {
			names = append(names, name.Dotted())
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	const unknown = ""
	for sql, want := range map[string]string{
		`SELECT ID, t.a, b + 1 AS "Next", (b) FROM t`: "id a next b",
		"SELECT a + 1 FROM t":                         unknown,
		"SELECT a, a FROM t":                          unknown,
		"SELECT * FROM nowhere":                       unknown,
		"SELECT n.z, t.* FROM t, nowhere n":           "z id a b",
		"SELECT s.v.* FROM s.v":                       "id x",
		"SELECT * FROM t, u":                          unknown,
		"SELECT * EXCLUDE (u.id) FROM t, u":           "id a b c",
		"SELECT * EXCLUDE (a) REPLACE (b * 2 AS b) RENAME (id AS k) FROM t":  "k b",
		"SELECT * LIKE 'a%' FROM t":                                          unknown,
		"SELECT COLUMNS(*) FROM t":                                           "id a b",
		"SELECT max(COLUMNS('a|b')) AS m FROM t":                             unknown,
		"SELECT * FROM u JOIN t USING (id) JOIN s.v USING (id)":              "c id a b x",
		"SELECT * FROM u NATURAL JOIN t":                                     "c id a b",
		"SELECT * FROM t SEMI JOIN nowhere USING (id)":                       "id a b",
		"SELECT * FROM (t JOIN u USING (id)) j(p)":                           "p a b c",
		"FROM t UNION ALL BY NAME FROM u":                                    "id a b c",
		"FROM t UNION FROM nowhere":                                          "id a b",
		"FROM nowhere UNION FROM t":                                          unknown,
		"(FROM u) ORDER BY 1":                                                "c id",
		"WITH c(p, q) AS (FROM t) FROM c AS d(r)":                            "r q b",
		"FROM (VALUES (1, 2)) v(p, q)":                                       "p q",
		"FROM (VALUES (1, 2)) v(p)":                                          unknown,
		"FROM range(3) r(i)":                                                 unknown,
		"SELECT unnest(a) AS item, a.field FROM t":                           "item field",
		"SELECT id, unnest(a) FROM t":                                        unknown,
		"SELECT a.* FROM t":                                                  unknown,
		"FROM t PIVOT (sum(a) FOR b IN (1, 2))":                              unknown,
		"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) FROM r": "n",
	} {
		if got := strings.Join(resolve(t, sql).Root.Names(), " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

// meanings lists what the last column name in the text may stand for. A doubtful meaning ends in ?.
func meanings(result *scope.Result) string {
	var last *scope.Ref
	for _, q := range result.Queries {
		exprs := slices.Clone(q.Clauses)
		for _, column := range q.Columns {
			exprs = append(exprs, &column.Expr)
		}
		for _, e := range exprs {
			for i, ref := range e.Refs {
				if ref.Node.Kind == ast.Column && (last == nil || ref.Node.Span.Start > last.Node.Span.Start) {
					last = &e.Refs[i]
				}
			}
		}
	}
	var texts []string
	for _, target := range last.Targets {
		text := "alias"
		switch {
		case target.Source == nil:
		case target.Column == scope.WholeRow:
			text = target.Source.Alias + ".*"
		case target.Column == scope.Unlisted:
			text = target.Source.Alias + "." + last.Name
		default:
			text = target.Source.Alias + "." + target.Source.Columns[target.Column]
		}
		if target.Doubtful {
			text += "?"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " ")
}

func TestMeaningOfTheLastName(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT a FROM t, nowhere":                                 "t.a",
		"SELECT z FROM t, m, n":                                    "m.z n.z",
		"SELECT s.v.x FROM s.v":                                    "v.x",
		"SELECT db.s.v.x.field FROM s.v":                           "v.x",
		"SELECT a.field FROM t":                                    "t.a",
		"SELECT to_json(t) FROM t":                                 "t.*",
		"SELECT 1 AS z, z FROM t":                                  "alias",
		"SELECT 1 AS a, alias.a FROM t":                            "alias",
		"SELECT 1 AS a, a FROM t":                                  "t.a",
		"SELECT 1 AS z, z FROM n":                                  "alias n.z?",
		"SELECT z * 2 AS z FROM n WHERE z > 0":                     "n.z",
		"SELECT b AS a FROM t WHERE a > 0":                         "t.a",
		"SELECT b AS a FROM t ORDER BY a":                          "alias",
		"SELECT b AS a FROM t ORDER BY -a":                         "t.a alias?",
		"SELECT sum(b) AS a FROM t HAVING a > 0":                   "t.a alias?",
		"SELECT a FROM t GROUP BY a":                               "t.a",
		"SELECT * REPLACE (1 AS z) FROM n ORDER BY z":              "alias? n.z?",
		"(SELECT a FROM t) ORDER BY b":                             "t.b",
		"FROM t FULL JOIN u USING (id) WHERE id > 0":               "t.id u.id",
		"FROM t JOIN n USING (id) WHERE id > 0":                    "t.id n.id?",
		"FROM t SEMI JOIN u ON true WHERE id > 0":                  "t.id",
		"FROM t JOIN n ON c > 0 JOIN u ON true":                    "n.c",
		"FROM t WHERE EXISTS (FROM u WHERE id > 0)":                "u.id",
		"FROM t WHERE EXISTS (FROM u WHERE a > 0)":                 "t.a",
		"FROM t WHERE EXISTS (FROM n WHERE a > 0)":                 "n.a t.a?",
		"FROM t WHERE EXISTS (FROM n WHERE t.a > 0)":               "t.a",
		"FROM t, (SELECT a) l":                                     "t.a",
		"SELECT list_transform(b, lambda a: a) FROM t":             "",
		"SELECT [1 FOR a IN a] FROM t":                             "t.a",
		"WITH c AS (SELECT b AS a FROM t) SELECT a FROM c AS d(e)": "d.*?",
	} {
		if got := meanings(resolve(t, sql)); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestProblems(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT aa, t.bb FROM t":                      "unknown aa, unknown bb",
		"SELECT z * 2 AS z FROM t":                    "unknown z",
		"SELECT w.a FROM t":                           "unknown w.a",
		"SELECT t.z FROM t, u":                        "unknown z",
		"SELECT sum(z) OVER (ORDER BY y) FROM t":      "unknown z, unknown y",
		"SELECT * EXCLUDE (z) FROM t":                 "unknown z",
		"WITH c AS (SELECT a FROM t) SELECT b FROM c": "unknown b",
		"SELECT (SELECT z FROM u) FROM t":             "unknown z",
		"SELECT id FROM t, u":                         "ambiguous id",
		"SELECT * FROM t, nowhere":                    "star",
		"SELECT t.a, unnamed_subquery.z FROM (t JOIN u USING (id)) j, (SELECT 1 AS z)":  "",
		"SELECT s.x FROM (SELECT * FROM (SELECT unnest(a) AS z FROM t)) AS s":           "",
		"SELECT x FROM (SELECT * FROM (SELECT unnest(a) AS z FROM t) UNION ALL FROM u)": "",
		"SELECT x FROM (SELECT z FROM (SELECT unnest(a) AS z FROM t))":                  "unknown x",
		"postgres:\tSELECT x FROM (SELECT unnest(a) AS z FROM t) AS s":                  "unknown x",
		"SELECT z FROM t, nowhere":                                   "",
		"SELECT id FROM t JOIN u USING (id)":                         "",
		"SELECT t.id FROM t, u ORDER BY id":                          "",
		"SELECT rowid, current_schema, user FROM t":                  "",
		"SELECT a AS z FROM t WHERE z > 0 GROUP BY z":                "",
		"SELECT col0, \"(a + 1)\" FROM (VALUES (1)), (SELECT 1 + 1)": "",
		"SELECT a_1 FROM (SELECT a, a FROM t)":                       "",
		"SELECT own_macro(word, option = 1), a.upper() FROM t":       "",
		"FROM t, read_csv('f', header = true)":                       "star",
		"WITH unused AS (SELECT z FROM t) SELECT 1":                  "",
		"SELECT a FROM t UNION SELECT c FROM u ORDER BY c":           "",
	} {
		var texts []string
		for _, problem := range resolve(t, sql).Problems {
			kind := map[scope.ProblemKind]string{scope.UnknownColumn: "unknown ", scope.AmbiguousColumn: "ambiguous ", scope.UnexpandedStar: "star"}
			texts = append(texts, kind[problem.Kind]+problem.Name)
		}
		if got := strings.Join(texts, ", "); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestUnknownColumnHasItsPlaceAndCandidates(t *testing.T) {
	const sql = "SELECT id, cc FROM u"
	problem := resolve(t, sql).Problems[0]
	if start, end := problem.Node.Range(); sql[start:end] != "cc" || !slices.Equal(problem.Candidates, tables["u"]) {
		t.Errorf("got %q among %v", sql[start:end], problem.Candidates)
	}
}

func repeat(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i, i+1)
	}
	return strings.Join(parts, separator)
}

func BenchmarkResolve(b *testing.B) {
	for name, sql := range map[string]string{
		"2000 columns":  "SELECT " + repeat(2000, "c%d + 1 AS d%d", ", ") + " FROM (SELECT " + repeat(2000, "%[2]d AS c%[1]d", ", ") + ")",
		"5000 branches": repeat(5000, "SELECT a + %d AS a, %d AS b FROM t", " UNION ALL "),
		"100 CTEs":      "WITH c0 AS (FROM t), " + repeat(100, "c%[2]d AS (SELECT l.* FROM c%[1]d l, c%[1]d r)", ", ") + " FROM c100",
	} {
		query, d := read(b, sql)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				scope.Resolve(query, d, catalog)
			}
		})
	}
}
