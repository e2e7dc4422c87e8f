package unittest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/weftsql/weft/internal/atomicfile"
	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/model"
)

// Pair is a name with its text.
type Pair struct{ Name, Text string }

// Recipe says how to make a test from the rows in a warehouse.
type Recipe struct {
	Queries     []Pair // for each table that the model reads, a query for its rows
	Vars        []Pair
	Name        string // default: test_ and the model's name without its schema
	Path        string // within the folder of tests. Default: the name
	IncludeCTEs bool
	Overwrite   bool
}

// Create writes a test that expects what the model now makes of the queries' rows, and gives its file.
func (r Runner) Create(ctx context.Context, project *config.Config, m *model.Model, recipe Recipe, warehouse *engine.Engine) (path string, err error) {
	name := cmp.Or(recipe.Name, "test_"+m.Name.Table)
	if path = filepath.Join(folder, cmp.Or(recipe.Path, name)); !isYAML(path) {
		path += ".yaml"
	}
	if !isTestFile(path) || !filepath.IsLocal(cmp.Or(recipe.Path, name)) {
		return "", fmt.Errorf("%s would never be run: give a --path within %s whose file name starts with test", path, folder)
	}
	if _, err := os.Lstat(project.Abs(path)); err == nil && !recipe.Overwrite {
		return "", fmt.Errorf("%s exists; --overwrite replaces it", path)
	}
	db, err := newDatabase(ctx, project.Gateway, "")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.close()) }()

	var out yamlWriter
	out.line(0, "%s:", yamlText(name))
	out.line(1, "model: %s", yamlText(m.Name.String()))
	out.vars(recipe.Vars)
	if err := out.inputs(ctx, recipe.Queries, warehouse, warehouse.Traits().Dialect.Name == db.dialect.Name); err != nil {
		return "", err
	}
	out.line(1, "outputs:")
	if err := r.record(ctx, &out, Case{&Test{Path: path, project: project}, m}, db, recipe.IncludeCTEs); err != nil {
		return "", err
	}
	return path, atomicfile.Write(project.Abs(path), []byte(out.String()))
}

// record reads the test as far as it is written, just as it will be read later, and adds what the model gives.
func (r Runner) record(ctx context.Context, out *yamlWriter, draft Case, db *database, withCTEs bool) error {
	document, err := config.ParseYAML(diag.File{Path: draft.Path, Text: out.String() + "    query: []\n"})
	if err != nil {
		return err
	}
	tests, err := readTests(draft.project, document)
	if err != nil {
		return err
	}
	c := r.compiler(Case{tests[0], draft.Model}, r.hooks(), db)
	if withCTEs && c.model.Query != nil {
		for _, name := range cteNames(c.model.Query) {
			c.outputs = append(c.outputs, &fixture{name: name, at: c.at})
		}
	}
	p, err := c.compile(r.Now)
	if missing, ok := errors.AsType[*missingInput](err); ok {
		return fmt.Errorf("%s reads %s: add --query %[2]s 'SELECT * FROM %[2]s LIMIT 10'", c.model.Name, missing.table)
	} else if err != nil {
		return err
	}
	return withoutStatement(db.session(ctx, p.definitions, func(s *engine.Session) error {
		for i, k := range p.checks {
			rows, err := fetch(ctx, s, k.sql)
			if err != nil {
				return err
			}
			if i == 1 {
				out.line(2, "ctes:")
			}
			out.rows(2+min(i, 1), cmp.Or(k.name, "query"), rows)
		}
		return nil
	}))
}

// yamlWriter writes what no YAML library would: numbers with all their digits, and text that Jinja leaves alone.
type yamlWriter struct{ strings.Builder }

func (w *yamlWriter) line(depth int, format string, args ...any) {
	w.WriteString(strings.Repeat("  ", depth) + fmt.Sprintf(format, args...) + "\n")
}

func (w *yamlWriter) vars(vars []Pair) {
	for i, v := range vars {
		if i == 0 {
			w.line(1, "vars:")
		}
		value := datum{kind: text, text: v.Text}
		if typed := value.fromJSON(); typed.kind == number || typed.kind == boolean {
			value = typed
		}
		w.line(2, "%s: %s", yamlText(v.Name), yamlValue(value))
	}
}

// inputs states the types of the columns too if the tests' engine has the same ones.
func (w *yamlWriter) inputs(ctx context.Context, queries []Pair, warehouse *engine.Engine, sameTypes bool) error {
	return warehouse.Session(ctx, func(s *engine.Session) error {
		for i, query := range queries {
			rows, err := fetch(ctx, s, strings.TrimRight(query.Text, "; \t\r\n"))
			if err != nil {
				return fmt.Errorf("the query for %s: %w", query.Name, err)
			}
			if i == 0 {
				w.line(1, "inputs:")
			}
			w.line(2, "%s:", yamlText(query.Name))
			if sameTypes {
				w.line(3, "columns:")
				for _, column := range rows.columns {
					w.line(4, "%s: %s", yamlText(column.Name), yamlText(column.Type))
				}
			}
			w.rows(3, "rows", rows)
		}
		return nil
	})
}

func (w *yamlWriter) rows(depth int, key string, t table) {
	if len(t.rows) == 0 {
		w.line(depth, "%s: []", yamlText(key))
		return
	}
	w.line(depth, "%s:", yamlText(key))
	for _, row := range t.rows {
		mark := "-"
		for i, d := range row {
			w.line(depth+1, "%s %s: %s", mark, yamlText(t.columns[i].Name), yamlValue(d))
			mark = " "
		}
	}
}

func yamlValue(d datum) string {
	if _, layout := parseMoment(d.text); d.kind == moment && layout != "" {
		return d.text
	}
	if d.kind == text {
		return yamlText(d.text)
	}
	return hideJinja(d.json())
}

var (
	plainWords    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][\w.]*( [\w.]+)*$`) })
	reservedWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`) })
)

func yamlText(text string) string {
	if plainWords().MatchString(text) && !reservedWords().MatchString(text) {
		return text
	}
	return hideJinja(quote(text))
}

// hideJinja escapes the braces that would open Jinja. In JSON those can only be within strings.
func hideJinja(json string) string {
	for _, opening := range []string{"{{", "{%", "{#"} {
		json = strings.ReplaceAll(json, opening, `\u007b`+strings.ReplaceAll(opening[1:], "{", `\u007b`))
	}
	return json
}
