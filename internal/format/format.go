// Package format lays out the SQL files of a project, and makes sure that it changes nothing else.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/print"
)

// Options say what to make of a file.
type Options struct {
	Style         print.Options
	AppendNewline bool             // without it, a file ends in a line break if it did before
	To            *dialect.Dialect // to translate to; nil for each file's own
}

// Formatter formats the files of one project. It is safe for concurrent use.
type Formatter struct {
	Options
	project *config.Config
	dialect *dialect.Dialect
}

// New makes a formatter.
func New(project *config.Config, options Options) (*Formatter, error) {
	d, err := dialects.Lookup(project.Dialect)
	if err != nil {
		return nil, project.Errorf("model_defaults.dialect", "%v", err)
	}
	return &Formatter{options, project, d}, nil
}

// Files lists the project's models, audits and metrics.
func (f *Formatter) Files() (paths []string, err error) {
	for _, folder := range []string{"models", "audits", "metrics"} {
		names, err := load.List(f.project, folder)
		if err != nil {
			return nil, err
		}
		paths = append(paths, names...)
	}
	return slices.DeleteFunc(paths, func(name string) bool { return !strings.EqualFold(path.Ext(name), ".sql") }), nil
}

// File reports whether one of the Files is laid out otherwise than it should be, and with write mends it.
func (f *Formatter) File(name string, write bool) (differs bool, err error) {
	file, err := load.ReadFile(f.project.Dir, name)
	if err != nil {
		return false, err
	}
	text, err := f.Text(file)
	if err != nil || text == file.Text {
		return false, err
	}
	if write {
		err = save(f.project.Abs(name), text)
	}
	return err == nil, err
}

// save keeps the file's line endings and byte-order mark.
func save(path, text string) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if firstLine, _, _ := bytes.Cut(old, []byte("\n")); bytes.HasSuffix(bytes.TrimRight(firstLine, "\x00"), []byte("\r")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if mark := "\ufeff"; bytes.HasPrefix(old, []byte(mark)) {
		text = mark + text
	}
	return rewrite(path, old, []byte(text))
}

// rewrite changes a file in place, which keeps its owner and its links, and unlike a rename does not wait for the disk.
// Until the file is whole again, a hidden copy holds the old text.
func rewrite(path string, old, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	backup := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".before-format")
	if err := os.WriteFile(backup, old, 0o600); err != nil {
		return errors.Join(err, file.Close(), os.RemoveAll(backup))
	}
	if _, err = file.Write(text); err == nil && len(text) < len(old) {
		err = file.Truncate(int64(len(text)))
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("%w; its old text is in %s", err, backup)
	}
	return os.Remove(backup)
}

// Text gives the text of a file as it should be. It refuses a file that would not mean the same.
func (f *Formatter) Text(file diag.File) (string, error) {
	script, d, err := load.Parse(file, f.dialect)
	if err != nil {
		return "", err
	}
	if len(script.Kids) == 0 || !f.wanted(script) {
		return file.Text, nil
	}
	before := version{file.Text, script, d}
	if f.To != nil && f.To.Name != d.Name {
		if script, err = f.transpile(file, script, d); err != nil {
			return "", err
		}
		d = f.To
	}
	text := print.Pretty(script, d, f.Style)
	if f.AppendNewline || strings.HasSuffix(file.Text, "\n") {
		text += "\n"
	}
	if text == file.Text {
		return text, nil
	}
	return text, verify(file, before, text, d, f.Style.Normalize)
}

// wanted reads the property formatting, of the file's first block or else of the project's defaults.
func (f *Formatter) wanted(script *ast.Node) bool {
	if property := propertyOf(script.Child(ast.Header), "formatting"); property != nil {
		value := property.Kids[0].Dotted()
		return strings.EqualFold(value, "true") || value == "1"
	}
	return f.project.ModelDefaults["formatting"] != false
}

func propertyOf(header *ast.Node, name string) *ast.Node {
	if header != nil {
		if i := slices.IndexFunc(header.Kids, func(n *ast.Node) bool { return n.Is(ast.Property) && n.Text == name }); i >= 0 {
			return header.Kids[i]
		}
	}
	return nil
}
