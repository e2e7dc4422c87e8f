package seed

import (
	"strings"

	"github.com/weftsql/weft/internal/relation"
)

// Text is CSV that is small enough to hold, such as the rows of a unit test.
type Text struct {
	Path        string // of the file that errors name
	LinesBefore int    // in that file
	Content     string
	Settings    Settings
}

// Read gives the columns, and the cells as [Table.WriteCSV] spells them but without quotes; nil is NULL.
// typeOf gives the type of a column, or "" to have it inferred.
func (text Text) Read(typeOf func(column string) string) (columns []relation.Column, rows [][]*string, err error) {
	t, err := newTable(source{text.Path, &text.Content, text.LinesBefore}, text.Settings, nil)
	if err != nil {
		return nil, nil, err
	}
	for i := range t.columns {
		t.columns[i].Type = typeOf(t.columns[i].Name)
	}
	if t, err = t.check(text.Settings); err != nil {
		return nil, nil, err
	}
	err = t.eachRow(func(cells []string, _ int) error {
		row := make([]*string, len(t.columns))
		for i := range t.columns {
			switch cell, _ := t.columns[i].appendCell(nil, cells[t.columns[i].position]); {
			case len(cell) == 0:
			case cell[0] == '"':
				row[i] = new(strings.ReplaceAll(string(cell[1:len(cell)-1]), `""`, `"`))
			default:
				row[i] = new(string(cell))
			}
		}
		rows = append(rows, row)
		return nil
	})
	return t.Columns(), rows, err
}
