package history

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/weftsql/weft"
)

const settings = `gateways:
  local:
    connection: {type: duckdb, database: %q, connector_config: {threads: 1}}
model_defaults: {dialect: duckdb, start: '2024-01-01'}
`

// world is a project's folder and warehouse, beside a database that weft never sees. What happens in it goes into the
// test's log, which shows on failure.
type world struct {
	*testing.T
	dir    string
	files  map[string]string
	today  int
	reader *weft.Project // stays open, which also spares each command from loading the database
	oracle *sql.DB
	built  []string // the statements that made the oracle's tables
}

func openOracle(t *testing.T) *sql.DB {
	db, err := sql.Open("duckdb", "?threads=1")
	if err == nil {
		_, err = db.Exec("CREATE SCHEMA shop")
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}

func newWorld(t *testing.T, oracle *sql.DB) *world {
	w := &world{T: t, dir: t.TempDir(), oracle: oracle}
	w.must(os.Mkdir(filepath.Join(w.dir, "models"), 0o755))
	w.must(os.WriteFile(filepath.Join(w.dir, "config.yaml"), fmt.Appendf(nil, settings, filepath.Join(w.dir, "db.db")), 0o644))
	w.reader = w.open()
	t.Cleanup(func() { w.must(w.reader.Close()) })
	w.changeSources(sources)
	return w
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) now() string { return day(w.today) + " 06:00" }

func (w *world) open() *weft.Project {
	p, err := weft.Open(weft.Options{Dirs: []string{w.dir}})
	w.must(err)
	return p
}

// command opens the project afresh, as the command line does.
func (w *world) command(name string, do func(*weft.Project) error) {
	w.Log(day(w.today), name)
	p := w.open()
	w.must(errors.Join(do(p), p.Close()))
}

// given lists the options that are set.
func given(options weft.PlanOptions) (set []string) {
	for field, value := range reflect.ValueOf(options).Fields() {
		if !value.IsZero() {
			set = append(set, fmt.Sprint(field.Name, "=", value))
		}
	}
	return set
}

func (w *world) write(files map[string]string) {
	for path := range w.files {
		if files[path] == "" {
			w.Log("remove", path)
			w.must(os.Remove(filepath.Join(w.dir, path)))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if files[path] != w.files[path] {
			w.Logf("write %s\n%s", path, files[path])
			w.must(os.WriteFile(filepath.Join(w.dir, path), []byte(files[path]), 0o644))
		}
	}
	w.files = files
}

func (w *world) changeSources(script string) {
	w.Log(script)
	w.built = nil
	for statement := range strings.SplitSeq(strings.TrimSuffix(script, ";"), ";") {
		_, err := w.reader.Fetch(w.Context(), statement, 0)
		_, oracleErr := w.oracle.Exec(statement)
		w.must(errors.Join(err, oracleErr))
	}
}

// contents is a query for one row: of each relation the names, order and types of its columns, and its rows.
func contents(names []string) string {
	cells := make([]string, len(names))
	for i, name := range names {
		cells[i] = "(SELECT concat(any_value(typeof(t)), e'\\n', string_agg(t::VARCHAR, e'\\n' ORDER BY t::VARCHAR)) FROM " + name + " AS t)"
	}
	return "SELECT " + strings.Join(cells, ", ")
}

// expect gives the contents that the project's published relations should have.
func (w *world) expect(p project) []string {
	statements := p.direct(w.today)
	same := 0 // the oracle still has the tables of the statements before the first new one
	for same < min(len(statements), len(w.built)) && statements[same] == w.built[same] {
		same++
	}
	for _, statement := range statements[same:] {
		_, err := w.oracle.Exec(statement)
		w.must(err)
	}
	w.built = statements
	names := p.published()
	want, targets := make([]string, len(names)), make([]any, len(names))
	for i := range want {
		targets[i] = &want[i]
	}
	w.must(w.oracle.QueryRow(contents(names)).Scan(targets...))
	return want
}

// check compares each relation of production with the oracle's.
func (w *world) check(p project) {
	want, names := w.expect(p), p.published()
	got, err := w.reader.Fetch(w.Context(), contents(names), 0)
	w.must(err)
	for i, cell := range got.Cells[0] {
		if *cell != want[i] {
			w.Fatalf("%s holds\n%s\n\nand should hold\n%s", names[i], *cell, want[i])
		}
	}
}
