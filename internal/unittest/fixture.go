package unittest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/seed"
)

// fixture is the rows of an input or an expected output, in one of three forms: rows, csv or query.
type fixture struct {
	name    string // of the table or the CTE; "" for the model's query
	at      config.Value
	partial bool
	types   config.Value

	rows  table
	csv   *seed.Text // read once the types of its columns are known
	query config.Value
}

type fixtureKeys struct {
	Rows    config.Value `yaml:"rows"`
	Query   config.Value `yaml:"query"`
	Path    config.Value `yaml:"path"`
	Format  string       `yaml:"format" oneof:"yaml csv"`
	CSV     csvKeys      `yaml:"csv_settings"`
	Columns config.Value `yaml:"columns"`
	Partial bool         `yaml:"partial"`
}

type csvKeys struct {
	Sep              string   `yaml:"sep"`
	Delimiter        string   `yaml:"delimiter"`
	QuoteChar        string   `yaml:"quotechar"`
	DoubleQuote      *bool    `yaml:"doublequote"`
	EscapeChar       string   `yaml:"escapechar"`
	SkipInitialSpace bool     `yaml:"skipinitialspace"`
	LineTerminator   string   `yaml:"lineterminator"`
	Encoding         string   `yaml:"encoding"`
	NAValues         []string `yaml:"na_values"`
	KeepDefaultNA    *bool    `yaml:"keep_default_na"`

	_ bool `yaml:"skip_blank_lines"` // they always are
}

func (k csvKeys) settings() seed.Settings {
	if k.KeepDefaultNA == nil || *k.KeepDefaultNA {
		k.NAValues = append(k.NAValues, "null", "NULL") // unlike in a seed, in text too
	}
	return seed.Settings{
		Delimiter: cmp.Or(k.Sep, k.Delimiter), QuoteChar: k.QuoteChar, DoubleQuote: k.DoubleQuote, EscapeChar: k.EscapeChar,
		SkipInitialSpace: k.SkipInitialSpace, LineTerminator: k.LineTerminator, Encoding: k.Encoding,
		NAValues: k.NAValues, KeepDefaultNA: k.KeepDefaultNA,
	}
}

func (t *Test) readFixture(name string, at config.Value, partial bool) (f *fixture, err error) {
	var keys fixtureKeys
	if !at.IsMapping() {
		keys.Rows = at
	} else if err := at.Decode(&keys); err != nil {
		return nil, err
	}
	f = &fixture{name: name, at: at, partial: partial || keys.Partial, types: keys.Columns, query: keys.Query}
	switch given := slices.DeleteFunc([]config.Value{keys.Rows, keys.Query, keys.Path}, config.Value.IsNull); {
	case len(given) != 1:
		return nil, at.KeyErrorf("%s needs exactly one of rows, query and path", at.Key()).WithHint("write [] for no rows")
	case !keys.Columns.IsNull() && !keys.Columns.IsMapping():
		return nil, keys.Columns.KeyErrorf("columns must map names to types")
	case !keys.Query.IsNull() && keys.Query.Text() == "":
		return nil, keys.Query.KeyErrorf("query must be the text of a query").WithHint("put a list under rows")
	case !keys.Path.IsNull():
		err = t.readFixtureFile(f, keys)
	case keys.Format != "yaml" && strings.Contains(keys.Rows.Text(), "\n"), keys.Format == "csv" && keys.Rows.Text() != "":
		path, line := keys.Rows.Place()
		f.csv = &seed.Text{Path: path, LinesBefore: line, Content: keys.Rows.Text(), Settings: keys.CSV.settings()}
		f.csv.Settings.Encoding = "" // the test's own file is decoded already
	case !keys.Rows.IsNull():
		f.rows, err = yamlTable(keys.Rows)
	}
	return f, err
}

func (t *Test) readFixtureFile(f *fixture, keys fixtureKeys) error {
	path := keys.Path.Text()
	info, err := os.Stat(t.project.Abs(path))
	if err != nil || info.IsDir() {
		return keys.Path.Errorf("there is no file %s", path).WithHint("a path starts in the project's folder")
	}
	if keys.Format == "csv" || keys.Format == "" && strings.EqualFold(filepath.Ext(path), ".csv") {
		content, err := os.ReadFile(t.project.Abs(path))
		f.csv = &seed.Text{Path: path, Content: string(content), Settings: keys.CSV.settings()}
		return err
	}
	rows, err := t.project.ReadYAML(path, t.gateway.Variables)
	if err != nil {
		return err
	}
	for child := range rows.Children() {
		if child.Key() == "rows" {
			rows = child
		}
	}
	f.rows, err = yamlTable(rows)
	return err
}

// table gives the rows of a fixture that is no query. typeOf gives what is known of a column's type.
func (f *fixture) table(typeOf func(column string) string) (table, error) {
	if f.csv == nil {
		return f.rows, nil
	}
	columns, cells, err := f.csv.Read(typeOf)
	return textTable(columns, cells), err
}

// errorAt gives the first mention of a column, for an error about it.
func (f *fixture) errorAt(column string) config.Value {
	if at, ok := f.rows.mentions[column]; ok {
		return at
	}
	return f.at
}
