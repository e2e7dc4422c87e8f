package load

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/seed"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/print"
)

func (c *compiler) readSeed(r *reader) {
	file := &c.model.Kind.Seed
	written := filepath.FromSlash(c.required(r, "path").text())
	if rest, ok := strings.CutPrefix(written, "$root"); ok {
		file.Path = filepath.Join(c.dir, rest)
	} else if file.Path = written; !filepath.IsAbs(written) {
		file.Path = filepath.Join(c.dir, path.Dir(c.src.file.Path), written)
	}
	r.get("batch_size").count(1) // a seed is streamed, in one transaction

	csv := &reader{project: c.project, expander: r.expander, faults: r.faults}
	r.get("csv_settings").pairs(func(key *ast.Node, value property) {
		csv.written = append(csv.written, ast.New(ast.Property, strings.ToLower(key.Text), value.node).At(key))
	})
	file.Settings = c.csvSettings(csv)
	csv.finish("csv_settings")
}

func (c *compiler) csvSettings(r *reader) seed.Settings {
	optional := func(name string) *bool {
		if p := r.get(name); p.node != nil {
			return new(p.flag(true))
		}
		return nil
	}
	escapes := strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r", `\\`, `\`)
	character := func(name string) string { return escapes.Replace(r.get(name).text()) }
	settings := seed.Settings{
		Delimiter: character("delimiter"), QuoteChar: character("quotechar"), EscapeChar: character("escapechar"),
		LineTerminator: character("lineterminator"), Encoding: r.get("encoding").text(),
		DoubleQuote: optional("doublequote"), KeepDefaultNA: optional("keep_default_na"),
		SkipInitialSpace: r.get("skipinitialspace").flag(false),
	}
	p := r.get("na_values")
	if items := p.items(); len(items) == 0 || items[0].Kind != ast.Binary {
		settings.NAValues = c.markers(p)
		return settings
	}
	settings.ColumnNAValues = map[string][]string{}
	p.pairs(func(key *ast.Node, values property) { settings.ColumnNAValues[key.Text] = c.markers(values) })
	return settings
}

// markers gives the cells that stand for NULL.
func (c *compiler) markers(p property) (cells []string) {
	for _, item := range p.items() {
		if item.Kind == ast.String {
			cells = append(cells, item.Text)
		} else {
			cells = append(cells, print.SQL(item, c.model.Dialect))
		}
	}
	return cells
}

// readSeedFile notes the hash and the columns of the file, which a stored definition knows already.
func (c *compiler) readSeedFile() {
	m, d := c.model, c.model.Definition
	if c.cfg != nil {
		var err error
		if d.SeedHash, err = seed.Hash(m.Kind.Seed.Path); err == nil {
			d.SeedColumns, err = seed.Header(m.Kind.Seed.Path, m.Kind.Seed.Settings, m.Declared)
		}
		kind := c.header.raw("kind")
		if written := propertyOf(kind.node, "path"); written != nil {
			kind.node = written
		}
		if _, located := errors.AsType[*diag.Error](err); located {
			c.faults = append(c.faults, err)
		} else if errors.Is(err, fs.ErrNotExist) {
			kind.report(kind.errorf("there is no file %s", m.Kind.Seed.Path).
				WithHint("the path starts at the model's folder, or at the project's with $root/"))
		} else if err != nil {
			kind.fail("%v", err)
		}
	}
	m.Kind.Seed.Hash = d.SeedHash
}
