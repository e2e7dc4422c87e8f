package signature_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/dialect/duckdb"
)

const settings = `gateways: {local: {connection: {type: duckdb}}}
model_defaults: {dialect: duckdb, kind: FULL}
`

// link loads models of the schema m, each written "name properties; query". A line "path: text" is another file.
func link(t testing.TB, lines []string) *model.Set {
	t.Helper()
	files := map[string]string{"config.yaml": settings}
	for _, line := range lines {
		if path, text, _ := strings.Cut(line, ": "); !strings.ContainsAny(path, " ;") {
			files[path] = strings.ReplaceAll(text, `\n`, "\n")
			continue
		}
		header, query, _ := strings.Cut(line, ";")
		name, properties, _ := strings.Cut(header, " ")
		files["models/"+name+".sql"] = fmt.Sprintf("MODEL (name m.%s, %s);%s", name, properties, query)
	}
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatalf("%s\n%v", strings.Join(lines, "\n"), err)
		}
	}
	dir := t.TempDir()
	must(os.Mkdir(filepath.Join(dir, "models"), 0o755))
	for path, text := range files {
		must(os.WriteFile(filepath.Join(dir, path), []byte(text), 0o644))
	}
	cfg, err := config.Load(dir, config.Options{Environ: []string{}})
	must(err)
	models, err := load.Project(cfg, model.Target{Dialect: duckdb.Dialect(), Catalog: "memory"})
	must(err)
	set, err := load.Link(models)
	must(err)
	return set
}
