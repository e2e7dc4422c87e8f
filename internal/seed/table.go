package seed

import (
	"io"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/relation"
)

// Table is a seed whose every row has been checked. It holds none of them.
type Table struct {
	layout
	file     source
	encoding string
	names    []string // of the file's columns
	unnamed  []int    // the empty ones among them
	widths   [3]int   // the numbers of cells that a row may have
	columns  []column

	keepEmpty bool
}

func newTable(file source, settings Settings, declared []relation.Column) (*Table, error) {
	found, err := findLayout(file, settings, declared)
	if err != nil {
		return nil, err
	}
	t := &Table{layout: found, file: file, encoding: settings.Encoding, names: found.names(), keepEmpty: settings.KeepEmptyRows}
	for i, name := range t.names {
		if name == "" && len(declared) == 0 {
			t.unnamed = append(t.unnamed, i)
		}
	}
	// Empty cells may trail the header, or all the rows alike. In one row alone they hide a stray delimiter.
	t.widths = [3]int{len(t.names), len(t.header.cells)}
	if len(t.body) > 0 && !slices.ContainsFunc(t.body, func(r row) bool { return len(r.cells) != len(t.body[0].cells) }) {
		t.widths[2] = max(len(t.body[0].cells), len(t.names))
	}
	if len(declared) > 0 {
		return t, t.matchColumns(declared)
	}
	return t, t.inferColumns()
}

// Open checks the whole file, in bounded memory, and finds how each column is spelled.
func Open(file string, settings Settings, declared []relation.Column) (*Table, error) {
	t, err := newTable(source{path: file}, settings, declared)
	if err != nil {
		return nil, err
	}
	return t.check(settings)
}

func (t *Table) check(settings Settings) (*Table, error) {
	for i := range t.columns {
		t.columns[i].prepare(settings, t.delimiter, t.names[t.columns[i].position])
	}
	err := t.eachRow(func(cells []string, line int) error {
		for i := range t.columns {
			if c := &t.columns[i]; !c.observe(cells[c.position], line) {
				return t.misfit(c, cellAt{cells[c.position], line})
			}
		}
		return nil
	})
	if err == nil {
		err = t.settle()
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Columns are in the order of Header and WriteCSV. A type is the declared one, or else inferred, in DuckDB's dialect.
func (t *Table) Columns() []relation.Column {
	columns := make([]relation.Column, len(t.columns))
	for i, c := range t.columns {
		columns[i] = c.Column
	}
	return columns
}

// WriteCSV streams the rows as canonical CSV: no header, UTF-8, commas, LF, text in quotes, NULL as an empty unquoted
// cell, ISO dates, true and false.
func (t *Table) WriteCSV(w io.Writer) error {
	var out []byte
	flush := func() error {
		_, err := w.Write(out)
		out = out[:0]
		return err
	}
	err := t.eachRow(func(cells []string, line int) error {
		for i := range t.columns {
			c, fits := &t.columns[i], false
			if out, fits = c.appendCell(out, cells[c.position]); !fits {
				return t.file.errorf(line, "the file changed while it was being loaded")
			}
			out = append(out, ',')
		}
		if out[len(out)-1] = '\n'; len(out) >= chunkBytes {
			return flush()
		}
		return nil
	})
	if err != nil || len(out) == 0 {
		return err
	}
	return flush()
}

// eachRow visits the rows under the header.
func (t *Table) eachRow(visit func(cells []string, line int) error) error {
	return t.file.read(t.encoding, func(input io.Reader) error {
		s := scanner{syntax: t.syntax, input: input, keepEmpty: t.keepEmpty}
		for {
			err := s.next()
			switch {
			case err == io.EOF:
				return nil
			case err != nil && (s.line >= t.header.line || err != errAfterQuote):
				return t.file.errorf(s.line, "%v", err)
			case s.line <= t.header.line:
				continue
			}
			if err := t.checkRow(s.cells, s.line); err != nil {
				return err
			}
			if err := visit(s.cells, s.line); err != nil {
				return err
			}
		}
	})
}

func (t *Table) checkRow(cells []string, line int) error {
	switch {
	case len(cells) < len(t.names):
		return t.ragged(cells, line).WithHint("give the row its missing cells, even if they are empty, or remove it")
	case !slices.Contains(t.widths[:], len(cells)) || !allBlank(cells[len(t.names):]):
		return t.ragged(cells, line).WithHint("put quotes around a cell that holds %q, and name every column in the header", t.delimiter)
	case len(t.names) > 1 && slices.Equal(cells, t.header.cells) && allWords(cells):
		return t.file.errorf(line, "the header is repeated here").WithHint("remove this row")
	}
	for _, i := range t.unnamed {
		if !isBlank(cells[i]) {
			return t.file.errorf(line, "%.80q is in column %d, which has no name", cells[i], i+1).WithHint("name it in the header")
		}
	}
	return nil
}

func (t *Table) ragged(cells []string, line int) *diag.Error {
	return t.file.errorf(line, "this row has %d cells, but the header on line %d names %d: %.200q",
		len(cells), t.header.line, len(t.names), strings.Join(cells, t.delimiter))
}
