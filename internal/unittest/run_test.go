package unittest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/engine/enginetest"
	"github.com/weftsql/weft/internal/event"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/dialect/duckdb"
)

func TestMain(m *testing.M) { os.Exit(enginetest.Main(m)) }

// run tests a model named shop.m, in a project with further settings.
func run(t testing.TB, settings, query, tests string, preserve bool) []event.Tested {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"config.yaml": "model_defaults: {dialect: duckdb}\n" + settings, "models/m.sql": "MODEL (name shop.m);\n" + query, "tests/test_m.yaml": tests,
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	project, err := config.Load(dir, config.Options{Environ: []string{}})
	if err != nil {
		t.Fatal(err)
	}
	models, loadErr := load.Project(project, model.Target{Dialect: duckdb.Dialect()})
	linked, linkErr := load.Link(models)
	found, findErr := Selection{}.Find([]*config.Config{project})
	cases, orphans := Match(found, models)
	if err := errors.Join(append(orphans, loadErr, linkErr, findErr)...); err != nil {
		t.Fatal(err)
	}
	results, err := Runner{Models: linked, Preserve: preserve}.Run(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestOnEachTestConnection(t *testing.T) {
	const query = `WITH kept AS (SELECT * FROM raw.sales WHERE paid)
SELECT id, price * 2 AS price, day, tags, note, paid, CURRENT_DATE AS today FROM kept ORDER BY id`
	const tests = `
test_right: &right
  model: shop.m
  vars: {execution_time: 2024-06-01}
  inputs:
    raw.sales:
      columns: {price: 'decimal(10, 2)'}
      rows:
        - {id: 2, price: 1.10, day: 2024-01-02, tags: [a, 'b,c'], note: 'back\slash', paid: true}
        - {id: 1, price: 2, tags: [], paid: true}
        - {id: 3, paid: false}
  outputs:
    ctes: {kept: {partial: true, rows: [{id: 1}, {id: 2}]}}
    query:
      - {id: 1, price: 4, tags: [], paid: true, today: 2024-06-01}
      - {id: 2, price: 2.2, day: 2024-01-02, tags: [a, 'b,c'], note: 'back\slash', paid: true, today: 2024-06-01}
test_wrong:
  <<: *right
  outputs: {partial: true, query: [{id: 1, tags: null}, {id: 2, tags: [a, b, c]}]}
`
	for _, connectionType := range []string{"duckdb", "postgres"} {
		t.Run(connectionType, func(t *testing.T) {
			results := run(t, "default_test_connection: "+enginetest.New(t, connectionType).YAML, query, tests, true)
			if right := results[0]; !right.Passed() || fmt.Sprint(right.Preserved) != "[weft_test_right.raw__sales]" {
				t.Errorf("got %+v", right)
			}
			if wrong := results[1]; len(wrong.Differences) != 1 || len(wrong.Differences[0].Missing) != 2 || fmt.Sprint(wrong.Differences[0].Differing) != "[tags]" {
				t.Errorf("got %+v", wrong)
			}
		})
	}
}

func TestOnlyClosedQueriesAreCached(t *testing.T) {
	for query, want := range map[string]bool{
		"WITH t AS (SELECT 1 AS a) SELECT abs(a) FROM t, range(3)": true,
		"SELECT age(DATE '2024-01-01', DATE '2023-01-01')":         true,
		"SELECT age(DATE '2024-01-01')":                            false,
		"SELECT now()":                                             false,
		"SELECT random()":                                          false,
		"SELECT getenv('HOME')":                                    false,
		"SELECT made_elsewhere(1)":                                 false,
		"FROM 'rows.csv'":                                          false,
		`FROM "rows.csv"`:                                          false,
		"FROM read_parquet('rows')":                                false,
		"FROM range(9) USING SAMPLE 1":                             false,
	} {
		if got := isClosed(query, duckdb.Dialect()); got != want {
			t.Errorf("%s: got %v", query, got)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	var many, rows, doubled strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&many, "test_%d: {model: shop.m, inputs: {raw.t: [{x: %[1]d}]}, outputs: {query: [{x: %d}]}}\n", i, 2*i)
	}
	for i := range 20_000 {
		fmt.Fprintf(&rows, "\n      - x: %d.5", i)
		fmt.Fprintf(&doubled, "{x: %d}, ", 2*i+1)
	}
	long := fmt.Sprintf("test_long:\n  model: shop.m\n  inputs:\n    raw.t:%s\n  outputs:\n    query: [%s]\n", &rows, &doubled)
	for name, tests := range map[string]string{"1000 tests": many.String(), "20000 rows": long} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if result := run(b, "", "SELECT x * 2 AS x FROM raw.t", tests, false)[0]; !result.Passed() {
					b.Fatalf("%+v", result)
				}
			}
		})
	}
}
