// Package external keeps the columns in external_models.yaml up to date, and leaves the rest of the file as users
// wrote it.
package external

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3" // unlike the library that reads the file, it can write a tree back with its comments

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
)

// Options say how the file is read.
type Options struct {
	Target      model.Target
	Dialect     *dialect.Dialect // the project's
	Gateway     string           // the chosen one
	ThisGateway bool             // what is recorded holds for that gateway alone
}

// File is a list of tables that is being edited.
type File struct {
	Options
	document, list *yaml.Node
	entries        map[place]*yaml.Node
	changed        bool
}

type place struct {
	name    relation.Name
	gateway string // in lower case; "" for all
}

// Open reads a file that has loaded without a fault, or an empty one.
func Open(file diag.File, options Options) (*File, error) {
	f := &File{Options: options, document: &yaml.Node{}, entries: map[place]*yaml.Node{}}
	if err := yaml.Unmarshal([]byte(file.Text), f.document); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if f.document.IsZero() { // there are at most comments
		f.document = &yaml.Node{Kind: yaml.DocumentNode, HeadComment: strings.TrimSpace(file.Text), Content: []*yaml.Node{{}}}
	}
	f.list = f.document.Content[0]
	f.list.Kind, f.list.Tag, f.list.Style = yaml.SequenceNode, "", 0
	for _, entry := range f.list.Content {
		d := f.dialectOf(entry)
		if name, err := parse.Name(get(entry, "name").Value, parse.Options{Dialect: d}); err == nil {
			f.entries[place{f.Target.Relation(name.Kids, d), strings.ToLower(get(entry, "gateway").Value)}] = entry
		}
	}
	return f, nil
}

func (f *File) dialectOf(entry *yaml.Node) *dialect.Dialect {
	if name := get(entry, "dialect").Value; name != "" {
		if d, err := dialects.Lookup(name); err == nil {
			return d
		}
	}
	return f.Dialect
}

// Lists reports whether an entry for the gateway has the name as it is, and not by way of a macro.
func (f *File) Lists(name relation.Name) bool {
	return f.entries[place{name, f.Gateway}] != nil || f.entries[place{name, ""}] != nil
}

// Record sets the columns of a table, with types in the engine's dialect. It refuses a type that could not be loaded.
func (f *File) Record(name relation.Name, columns []relation.Column) error {
	engine := f.Target.Dialect
	columns = slices.Clone(columns)
	for i, column := range columns {
		columns[i].Type, _, _ = strings.Cut(column.Type, " COLLATE ")
		if _, err := parse.Type(columns[i].Type, parse.Options{Dialect: engine}); err != nil {
			return fmt.Errorf("the type %s of its column %s is not understood", column.Type, column.Name)
		}
	}
	entry := f.entry(name)
	if f.dialectOf(entry).Name != engine.Name {
		f.set(entry, "name", f.spell(name))
		f.set(entry, "dialect", engine.Name)
	}
	old, mapping := get(entry, "columns"), &yaml.Node{Kind: yaml.MappingNode}
	for _, column := range columns {
		key := column.Name
		if folds(key, engine) || strings.ContainsAny(key, "\"`") {
			key = print.SQL(ast.NewQuoted(key), engine)
		}
		if at := index(old, key); at >= 0 { // with its comments
			mapping.Content = append(mapping.Content, old.Content[at], old.Content[at+1])
		}
		f.set(mapping, key, column.Type)
	}
	if !slices.Equal(old.Content, mapping.Content) {
		f.changed = true
		put(entry, "columns", mapping)
	}
	return nil
}

// entry finds or adds the one to write to. A gateway's own starts as a copy of the one for all gateways.
func (f *File) entry(name relation.Name) *yaml.Node {
	own, shared := f.entries[place{name, f.Gateway}], f.entries[place{name, ""}]
	switch {
	case own != nil:
		return own
	case shared != nil && !f.ThisGateway:
		return shared
	}
	entry := &yaml.Node{Kind: yaml.MappingNode}
	f.set(entry, "name", f.spell(name))
	if f.ThisGateway {
		f.set(entry, "gateway", f.Gateway)
	}
	for i := 0; shared != nil && i < len(shared.Content); i += 2 {
		if key := shared.Content[i].Value; key != "columns" && index(entry, key) < 0 {
			put(entry, key, shared.Content[i+1])
		}
	}
	f.list.Content = append(f.list.Content, entry)
	return entry
}

// spell writes a name in the engine's dialect, with quotes only where they matter.
func (f *File) spell(name relation.Name) string {
	engine := f.Target.Dialect
	var idents []*ast.Node
	for _, part := range [...]string{name.Catalog, name.Schema, name.Table} {
		if folds(part, engine) {
			idents = append(idents, ast.NewQuoted(part))
		} else if part != "" {
			idents = append(idents, ast.NewIdent(part))
		}
	}
	return print.SQL(ast.New(ast.Name, "", idents...), engine)
}

// folds reports whether a name means another without its quotes.
func folds(name string, d *dialect.Dialect) bool {
	return d.Normalize(name, false) != d.Normalize(name, true)
}

// Changed reports whether anything that was recorded is new.
func (f *File) Changed() bool { return f.changed }

// Text writes the list.
func (f *File) Text() (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(f.document); err != nil {
		return "", err
	}
	err := encoder.Close()
	return text.String(), err
}
