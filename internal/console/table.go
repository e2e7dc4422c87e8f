package console

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Table shows rows in aligned columns.
func (c *Console) Table(header []string, rows [][]string) { c.Printf("%s", c.table("", header, rows)) }

// Cells shows a query's result, in which nil is NULL.
func (c *Console) Cells(header []string, cells [][]*string) { c.Table(header, texts(cells)) }

func texts(cells [][]*string) [][]string {
	rows := make([][]string, len(cells))
	for i, row := range cells {
		for _, cell := range row {
			text := "NULL"
			if cell != nil {
				text = *cell
			}
			rows[i] = append(rows[i], text)
		}
	}
	return rows
}

func (c *Console) table(indent string, header []string, rows [][]string) string {
	if len(header) == 0 {
		return ""
	}
	lines := make([][]string, 0, len(rows)+1)
	widths := make([]int, len(header))
	for _, row := range append([][]string{header}, rows...) {
		line := make([]string, len(row))
		for i, cell := range row {
			line[i] = inert(cell)
			widths[i] = max(widths[i], ansi.StringWidth(line[i]))
		}
		lines = append(lines, line)
	}
	var out strings.Builder
	for n, line := range lines {
		for i, cell := range line {
			line[i] = cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
		}
		text := strings.TrimRight(strings.Join(line, "  "), " ")
		if n == 0 {
			text = c.Bold(text)
		}
		out.WriteString(indent + text + "\n")
	}
	return out.String()
}

// inert spells out control characters, so that a user's data cannot break a line or command the terminal.
func inert(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
