package load_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/dialect/duckdb"
)

const baseConfig = "gateways: {local: {connection: {type: duckdb}}, spare: {connection: {type: duckdb}, variables: {size: large}}}\n" +
	"model_defaults: {dialect: duckdb, start: '2024-01-01'}\n"

var target = load.Target{Dialect: duckdb.Dialect(), Catalog: "db"}

// files is a project's texts by path.
type files map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) configure(t testing.TB) *config.Config {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(baseConfig), 0o600))
	for name, text := range f {
		must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	cfg, err := config.Load(dir, config.Options{})
	must(t, err)
	return cfg
}

func (f files) link(t testing.TB) (*model.Set, error) {
	t.Helper()
	models, err := load.Project(f.configure(t), target)
	if err != nil {
		return nil, err
	}
	return load.Link(models)
}

func (f files) model(t testing.TB, name string) *model.Model {
	t.Helper()
	set, err := f.link(t)
	must(t, err)
	m, err := set.Find(name)
	must(t, err)
	return m
}
