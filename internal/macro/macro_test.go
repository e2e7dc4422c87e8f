package macro_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/interval"
	"github.com/weftsql/weft/internal/jinja"
	"github.com/weftsql/weft/internal/macro"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
)

const library = `{% macro twice(x) %}{{ x }} * {{ two() }}{% endmacro %}{% macro two() %}2{% endmacro %}{% macro unused() %}{% endmacro %}`

func newExpander(text string) *macro.Expander {
	const march = 1709251200e6
	template, _ := jinja.Parse(diag.File{Path: "macros/m.sql", Text: library})
	templates := macro.Library{}
	for _, m := range template.Macros() {
		templates[m.Name()] = m
	}
	tables := map[string][]relation.Column{
		"s.a": {{Name: "id", Type: "INT"}, {Name: "city", Type: "TEXT"}, {Name: "n", Type: "INT"}},
		"s.b": {{Name: "n", Type: "TEXT"}, {Name: "city"}, {Name: "id", Type: "INT"}},
	}
	return &macro.Expander{
		File: diag.File{Path: "m.sql", Text: text}, Dialect: duckdb.Dialect(), Templates: templates, Trace: &macro.Trace{},
		Moment: macro.Moment{
			Stage: "evaluating", Range: interval.Range{Start: march, End: march + 86400e6}, ExecutionTime: march + 90000e6,
			This: ast.New(ast.Name, "", ast.NewIdent("w"), ast.NewIdent("t")), Table: relation.Name{Catalog: "db", Schema: "w", Table: "t"},
		},
		Variables: []map[string]any{{
			"n": json.Number("3"), "neg": json.Number("-2"), "word": "eur", "on": true, "off": false, "list": []any{"a", "b"},
			"none": []any{}, "tbl": "raw.orders", "file": "data.csv", "evil": "x'; DROP TABLE t; --", "start_ds": "mine",
			"schemas": []any{"s"}, "dict": map[string]any{"k": json.Number("1")},
		}},
		Blueprint: map[string]*ast.Node{"client": ast.NewColumn(ast.NewIdent("acme")), "n2": ast.NewInt(7)},
		Columns:   func(table *ast.Node) []relation.Column { return tables[table.Dotted()] },
	}
}

func expand(x *macro.Expander) (string, error) {
	script, err := parse.Script(x.File.Text, parse.Options{Dialect: x.Dialect, Templates: true})
	if err != nil {
		return "", err
	}
	var out []string
	for _, statement := range script.Kids {
		var nodes []*ast.Node
		if macro.IsDefinition(statement) {
			err = x.Define([]*ast.Node{statement})
		} else {
			nodes, err = x.Statements(statement)
		}
		if err != nil {
			return "", err
		}
		for _, n := range nodes {
			out = append(out, print.SQL(n, x.Dialect))
		}
	}
	return strings.Join(out, "; "), nil
}

var expansions = [][2]string{
	{"SELECT @n, @N2, 1 - @neg, @word, @on, @client, @dict", "SELECT 3, 7, 1 - -2, 'eur', TRUE, acme, MAP {'k': 1}"},
	{"SELECT @start_ds, @VAR('start_ds'), @VAR('nope', 1), @VAR('nope'), @schemas", "SELECT '2024-03-01', 'mine', 1, NULL, ('s')"},
	{"SELECT @end_ts, @end_date, @execution_hour, @end_millis, @start_epoch", "SELECT '2024-03-01 23:59:59.999999', CAST('2024-03-01' AS DATE), 1, 1709337599999, 1709251200.0"},
	{"@DEF(n, @n + 1); SELECT @n * 2", "SELECT (3 + 1) * 2"},
	{"@DEF(f, (a, b) -> a - b); SELECT @f(b, a + 1)", "SELECT b - (a + 1)"},
	{"@DEF(f, k -> @IF(k <= 1, 1, k * @f(@EVAL(k - 1)))); SELECT @EVAL(@f(5))", "SELECT 120"},
	{"@DEF(f, v -> v + 1); SELECT @EACH([1, 2], @f), list_transform(l, @f)", "SELECT 1 + 1, 2 + 1, list_transform(l, v -> v + 1)"},

	{"SELECT p_@word AS @{word}_total, @'in @{word}, to a@b.com' FROM raw_@{word}.@word", "SELECT p_eur AS eur_total, 'in eur, to a@b.com' FROM raw_eur.eur"},
	{"SELECT @evil, @{evil}, @'<@evil>'", `SELECT 'x''; DROP TABLE t; --', "x'; DROP TABLE t; --", '<x''; DROP TABLE t; -->'`},
	{"SELECT 1 FROM @tbl AS o, @file, @client.t", "SELECT 1 FROM raw.orders AS o, 'data.csv', acme.t"},
	{"SELECT 1 WHERE a IN @list AND b IN (@list) AND c NOT IN @none AND d IN (@EACH(@list, v -> v))",
		"SELECT 1 WHERE a IN ('a', 'b') AND b IN ('a', 'b') AND c NOT IN (SELECT NULL WHERE 1 = 0) AND d IN ('a', 'b')"},

	{"SELECT @EACH([a, b], c -> SUM(t.@c) AS c), @EACH([t], c -> c.id) FROM t", "SELECT SUM(t.a) AS a, SUM(t.b) AS b, t.id FROM t"},
	{"SELECT @EACH([(a, 1), (b, 2)], (c, k) -> c * k AS @{c}_@k)", "SELECT a * 1 AS a_1, b * 2 AS b_2"},
	{"SELECT @EACH([a], c -> @EACH([1, 2], k -> c + k))", "SELECT a + 1, a + 2"},
	{"SELECT @EACH([a], v -> list_transform(v, v -> v + 1))", "SELECT list_transform(a, v -> v + 1)"},
	{"SELECT @EACH([j], c -> c -> 'k' AS k)", "SELECT j -> 'k' AS k"},
	{"SELECT 1 FROM t GROUP BY @EACH([a, b], c -> c) ORDER BY @EACH([a, b], c -> c) DESC, @EACH([c], c -> c ASC)", "SELECT 1 FROM t GROUP BY a, b ORDER BY a DESC, b DESC, c ASC"},
	{"SELECT * EXCLUDE (@EACH([a, b], c -> c)) FROM t", "SELECT * EXCLUDE (a, b) FROM t"},
	{"SELECT @REDUCE(@FILTER([1, 2, 5], k -> k > 1), (a, b) -> a + b)", "SELECT 2 + 5"},
	{"@REDUCE(@EACH([a, b], s -> (SELECT * FROM s.t)), (l, r) -> SELECT * FROM l UNION ALL SELECT * FROM r)",
		"SELECT * FROM (SELECT * FROM a.t) UNION ALL SELECT * FROM (SELECT * FROM b.t)"},

	{"SELECT a, @IF(@off, b), @IF(@off, b) AS c FROM t WHERE @IF(@off, a > 1) AND b ORDER BY @IF(@off, a)", "SELECT a FROM t WHERE b"},
	{"SELECT @IF(@on, a, b).id, @VAR('word').id", "SELECT a.id, eur.id"},
	{"SELECT a FROM @IF(@on, s, r).t AS u, @VAR('word').v", "SELECT a FROM s.t AS u, eur.v"},
	{"{# a\n'note #} SELECT 1; DROP {# /* it */ #} TABLE t; ADD JAR s3://a/b.jar", "SELECT 1; DROP TABLE t; ADD JAR s3://a/b.jar"},
	{"SELECT a FROM @IF(@on, s.a, s.b) WHERE @IF(@off, a > 1)", "SELECT a FROM s.a"},
	{"SELECT @IF(@client = 'acme' AND @word IN ('eur') AND @n BETWEEN 1 AND 3 AND @word LIKE 'e_%', 1, 0)", "SELECT 1"},
	{"SELECT @IF(NULL = NULL OR NOT NULL, 1, 0), @IF(@start_date >= '2024-03-01' AND '2024-03-02' > @start_dt, 1, 0)", "SELECT 0, 1"},
	{"SELECT @EVAL(7 / 2), @EVAL(UPPER(@word) || 1), @EVAL(CASE @n WHEN 3 THEN -1 END), @EVAL(CAST('4' AS INT) % 3), @EVAL(LENGTH(@list))", "SELECT 3.5, 'EUR1', -1, 1, 2"},
	{"SELECT @EVAL(SUBSTRING(@word, 2, 1)), @EVAL(SUBSTR(@word, 9)), @EVAL(LEFT(@word, 9)), @EVAL(RIGHT('æø', 1)), @EVAL(REPLACE(@word, 'r', 'x'))",
		"SELECT 'u', '', 'eur', 'ø', 'eux'"},
	{"@DEF(t, DECIMAL(8, 2)); SELECT CAST(a AS @t), @EVAL(@start_date - INTERVAL 1 DAY)", "SELECT CAST(a AS DECIMAL(8, 2)), CAST('2024-02-29' AS DATE)"},
	{"SELECT 1 WHERE @AND(a OR b, NULL, @OR(NULL, c))", "SELECT 1 WHERE (a OR b) AND c"},
	{"@WITH(@off) c AS (SELECT 1) SELECT a FROM t LEFT @JOIN(@off) u ON x @WHERE(@on) a @GROUP_BY(@off) a @HAVING(@off) b @ORDER_BY(@off) a @LIMIT(@on) 2", "SELECT a FROM t WHERE a LIMIT 2"},

	{"@IF(@runtime_stage = 'creating', DROP TABLE x); @IF(@on, DELETE FROM @this_model WHERE d = @start_ds)", "DELETE FROM w.t WHERE d = '2024-03-01'"},
	{"@EACH(@list, r -> GRANT SELECT ON @this_model TO @{r})", "GRANT SELECT ON w.t TO a; GRANT SELECT ON w.t TO b"},
	{"@SQL('ANALYZE t_@word'); SELECT @SQL('a + @n AS b')", "ANALYZE t_eur; SELECT a + 3 AS b"},

	{"SELECT @STAR(s.a, x, exclude := [CITY], 'p_') FROM s.a AS x", `SELECT x."id" AS "p_id", x."n" AS "p_n" FROM s.a AS x`},
	{"SELECT @STAR(raw.x, exclude = [a]) FROM raw.x", "SELECT x.* EXCLUDE (a) FROM raw.x"},
	{"@UNION('distinct', s.a, s.b)", `SELECT "id", "city" FROM s.a UNION SELECT "id", "city" FROM s.b`},
	{"@UNION(@off, s.b, s.a)", `SELECT "city", "id" FROM s.b`},
	{"@DEDUPLICATE(t, [a, b::DATE], ['c DESC', 'd'])", "SELECT * FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY a, b::DATE ORDER BY c DESC, d) = 1"},
	{"SELECT @SAFE_DIV(a + 1, b), @SAFE_SUB(a, b)", "SELECT (a + 1) / NULLIF(b, 0), CASE WHEN a IS NULL AND b IS NULL THEN NULL ELSE COALESCE(a, 0) - COALESCE(b, 0) END"},
	{"SELECT @GENERATE_SURROGATE_KEY(a, hash_function := 'sha256')", "SELECT SHA256(CONCAT(COALESCE(CAST(a AS TEXT), '_sqlmesh_surrogate_key_null_')))"},
	{"SELECT @PIVOT(s, ['x'], agg := 'COUNT', cmp := '<', distinct := TRUE, quote := FALSE, suffix := '_n')", "SELECT COUNT(DISTINCT CASE WHEN s < 'x' THEN 1 ELSE 0 END) AS x_n"},
	{"SELECT @RESOLVE_TEMPLATE('s3://@{schema_name}/@{table_name}') FROM @RESOLVE_TEMPLATE('@{catalog_name}.w.@{table_name}$x', mode := 'table')", `SELECT 's3://w/t' FROM "db".w."t$x"`},

	{"JINJA_QUERY_BEGIN; SELECT {{ twice(var('n') + 1) }}, '{{ start_date.strftime('%Y/%m') }}', {{ blueprint_var('client') }}, @word FROM {{ this_model }} JINJA_END;",
		"SELECT 4 * 2, '2024/03', acme, 'eur' FROM w.t"},
	{"JINJA_STATEMENT_BEGIN; {% for v in var('list') %} DROP TABLE {{ v }}; {% endfor %} JINJA_END;", "DROP TABLE a; DROP TABLE b"},
}

func TestExpand(t *testing.T) {
	for _, c := range expansions {
		if got, err := expand(newExpander(c[0])); err != nil || got != c[1] {
			t.Errorf("%s\n got %s (%v)\nwant %s", c[0], got, err, c[1])
		}
	}
}

func TestFaults(t *testing.T) {
	doubling := "@DEF(f, v -> v + v); SELECT " + strings.Repeat("@f(", 40) + "1" + strings.Repeat(")", 40)
	for text, wanted := range map[string][]string{
		"SELECT @wrod,\n  @EACHH([1], v -> v)":            {"m.sql:1:8: there is no variable @wrod", "did you mean word?", "m.sql:2:3: there is no macro @EACHH", "did you mean EACH?"},
		"@DEF(f, v ->\n v + @nope); SELECT @f(1)":         {"m.sql:2:6: there is no variable @nope"},
		"SELECT a_@{nope}":                                {"there is no variable @nope"},
		"SELECT @this_env":                                {"@this_env has no value here"},
		"@DEF(f, v -> @f(v)); SELECT @f(1)":               {"deeper than the limit of 200"},
		doubling:                                          {"more than the limit of 2000000"},
		strings.Replace(doubling, "v + v", "@'@v@v'", 1):  {"more than the limit of 2000000"},
		"@DEF(f, v -> v); SELECT @f(1, 2)":                {"takes 1 arguments, and is given 2"},
		"@DEF(1, 2)":                                      {"@DEF takes a name and a value"},
		"SELECT @IF(status = 'x', 1, 0)":                  {"m.sql:1:12: a macro cannot know the value of the column status"},
		"SELECT @EVAL(1 / 0)":                             {"cannot compute 1 / 0"},
		"SELECT @EVAL(random())":                          {"cannot compute random()"},
		"SELECT 1 + @IF(@off, 1)":                         {"gives nothing where a value is needed"},
		"SELECT 1 + @EACH([1, 2], v -> v)":                {"gives 2 values where one is needed"},
		"SELECT @STAR(s.a, exclud := [a])":                {"no argument exclud", "did you mean exclude?"},
		"SELECT @STAR(raw.x, prefix := 'p')":              {"needs the columns of raw.x"},
		"SELECT @PIVOT(a, [1], agg := @evil)":             {"is not the name of a function"},
		"@DATE_SPINE('hour', 'a', 'b')":                   {"hour is not one of day, week"},
		"JINJA_QUERY_BEGIN;\nSELECT\n{{ x }}\nJINJA_END;": {"m.sql:3:"},
		"JINJA_QUERY_BEGIN;\n{% set a = 1 %}\nSELECT {{ a }},\n  1 +* 2\nJINJA_END;": {"m.sql:4:"},
	} {
		_, err := expand(newExpander(text))
		for _, want := range wanted {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s\n got %v\nwant %s", text, err, want)
			}
		}
	}
}

func TestSymbolicMoment(t *testing.T) {
	for _, c := range []struct {
		text, want, variables string
		unsettled             bool
	}{
		{"@DEF(d, @start_ds); SELECT @d, @n", "SELECT @start_ds, 3", "n", false},
		{"SELECT @IF(@on, @end_ds, @word)", "SELECT @end_ds", "on", false},
		{"SELECT @IF(@start_hour = 0, @n, @word)", "SELECT 3", "n word", true},
		{"SELECT @'day @start_ds'", "SELECT 'day 2024-03-01'", "", true},
		{"JINJA_QUERY_BEGIN; SELECT {{ var('n') }} JINJA_END;", "SELECT 3", "n", false},
		{"JINJA_QUERY_BEGIN; SELECT 1 {% if start_hour > 5 %}+ {{ var('n') }}{% endif %} JINJA_END;", "SELECT 1", "n", true},
	} {
		x := newExpander(c.text)
		x.Moment.Symbolic = true
		got, err := expand(x)
		variables, unsettled := strings.Join(x.Trace.Variables, " "), len(x.Trace.Unsettled) > 0
		if err != nil || got != c.want || variables != c.variables || unsettled != c.unsettled {
			t.Errorf("%s: got %s with %q, unsettled %v (%v)", c.text, got, variables, unsettled, err)
		}
	}
}

// FuzzExpand checks that any text gives an error, or SQL with no macro left in it.
func FuzzExpand(f *testing.F) {
	for _, c := range expansions {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		x := newExpander(text)
		script, err := parse.Script(text, parse.Options{Dialect: x.Dialect, Templates: true})
		if err != nil {
			return
		}
		for _, statement := range script.Kids {
			if macro.IsDefinition(statement) && x.Define([]*ast.Node{statement}) == nil {
				continue
			}
			nodes, _ := x.Expand(statement) // none when it fails
			for _, tree := range nodes {
				for n := range tree.All() {
					if n.IsMacro() || n.Kind == ast.Invalid {
						t.Fatalf("%s is left in %s", n, tree)
					}
				}
				print.SQL(tree, x.Dialect)
			}
		}
	})
}
