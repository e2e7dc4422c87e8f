package unittest

import (
	"strings"

	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/relation"
)

// table is rows from any source. A row may be shorter than the columns, and is NULL from there on.
type table struct {
	columns  []relation.Column // a type is "" where nothing states it
	rows     [][]datum
	mentions map[string]config.Value // where rows in YAML first name each column
}

func (t table) cell(row, column int) datum {
	if column < 0 || column >= len(t.rows[row]) {
		return datum{}
	}
	return t.rows[row][column]
}

func (t table) values(column int) []datum {
	values := make([]datum, len(t.rows))
	for row := range t.rows {
		values[row] = t.cell(row, column)
	}
	return values
}

func (t table) names() []string {
	names := make([]string, len(t.columns))
	for i, column := range t.columns {
		names[i] = column.Name
	}
	return names
}

// index finds names as they are spelled, or else in any case.
type index map[string]int

func indexOf(names []string) index {
	x := make(index, len(names))
	for i, name := range names {
		x.add(name, i)
	}
	return x
}

func (x index) add(name string, position int) {
	if folded := "\x00" + strings.ToLower(name); x[folded] == 0 {
		x[folded] = position + 1
	}
	x[name] = position + 1
}

// find gives -1 for a name that is absent.
func (x index) find(name string) int {
	if position := x[name]; position > 0 {
		return position - 1
	}
	return x["\x00"+strings.ToLower(name)] - 1
}

func yamlTable(rows config.Value) (table, error) {
	t, positions := table{mentions: map[string]config.Value{}}, index{}
	if !rows.IsList() {
		return t, rows.KeyErrorf("%s must be a list of rows", rows.Key()).WithHint("write each row as - {column: value}, or set format: csv")
	}
	for row := range rows.Children() {
		if !row.IsMapping() {
			return t, row.Errorf("a row must map columns to values")
		}
		cells := make([]datum, len(t.columns))
		for cell := range row.Children() {
			name := strings.Trim(cell.Key(), `"`)
			position := positions.find(name)
			if position < 0 || cells[position].kind != null {
				position, t.mentions[name] = len(t.columns), cell
				positions.add(name, position)
				t.columns, cells = append(t.columns, relation.Column{Name: name}), append(cells, datum{})
			}
			cells[position] = yamlDatum(cell)
		}
		t.rows = append(t.rows, cells)
	}
	return t, nil
}

// textTable takes typed cells as an engine or a CSV file spells them.
func textTable(columns []relation.Column, cells [][]*string) table {
	t := table{columns: columns, rows: make([][]datum, len(cells))}
	kinds := make([]kind, len(columns))
	for i, column := range columns {
		kinds[i] = kindOf(column.Type)
	}
	for r, row := range cells {
		t.rows[r] = make([]datum, len(row))
		for i, cell := range row {
			if cell != nil {
				t.rows[r][i] = datum{kind: kinds[i], text: *cell}
			}
		}
	}
	return t
}
