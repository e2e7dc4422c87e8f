package console

import (
	"fmt"
	"math"

	"github.com/weftsql/weft/internal/event"
	"github.com/weftsql/weft/internal/tablediff"
)

// DiffStyle says how to show the comparison of two tables.
type DiffStyle struct {
	Sides          [2]string // the names of the tables or environments
	SkipGrainCheck bool
}

// TableDiff shows how two tables differ. They are a model's, unless model is "".
func (c *Console) TableDiff(model string, d *tablediff.Diff, style DiffStyle) {
	title := style.Sides[0] + " to " + style.Sides[1]
	if model != "" {
		title = model + ", " + title
	}
	verdict := c.Yellow("different")
	if d.Equal() {
		verdict = c.Green("equal")
	}
	c.Printf("%s: %s\n", c.Bold(inert(title)), verdict)
	c.section("Columns:", c.schemaChanges(d))
	c.rowCounts(d, style.Sides)
	c.matchRates(d)
	c.changedValues(d, style.Sides)
	for side, name := range style.Sides {
		c.unpairedRows(d, side, name)
	}
	c.Printf("\n")
	for side, found := range d.Sides {
		if !style.SkipGrainCheck && found.NullKeys+found.Duplicates > 0 {
			c.Show(event.Warning{Message: fmt.Sprintf("the key should be unique and not NULL, but %s has %s and %s with NULL in it",
				style.Sides[side], Count(found.Duplicates, "duplicate"), Count(found.NullKeys, "row"))})
		}
	}
}

func (c *Console) schemaChanges(d *tablediff.Diff) (lines []string) {
	for _, column := range d.Columns {
		switch before, after := column.Types[0], column.Types[1]; {
		case before == "":
			lines = append(lines, c.Green(inert("+ "+column.Name+" "+after)))
		case after == "":
			lines = append(lines, c.Red(inert("- "+column.Name+" "+before)))
		case before != after:
			lines = append(lines, c.Yellow(inert("~ "+column.Name+" "+before+" to "+after)))
		}
	}
	return lines
}

func (c *Console) titled(title string, header []string, rows [][]string) {
	if len(rows) > 0 {
		c.Printf("\n%s\n%s", c.Bold(inert(title)), c.table("  ", header, rows))
	}
}

func (c *Console) rowCounts(d *tablediff.Diff, sides [2]string) {
	c.Printf("\n%s %d in %s, %d in %s\n", c.Bold("Rows:"), d.Sides[0].Rows, inert(sides[0]), d.Sides[1].Rows, inert(sides[1]))
	width := len(fmt.Sprint(max(d.Sides[0].Rows, d.Sides[1].Rows)))
	c.Printf("  %*d equal\n  %*d changed\n", width, d.Common-d.Changed, width, d.Changed)
	for side, name := range sides {
		c.Printf("  %*d only in %s\n", width, d.Sides[side].Only, inert(name))
	}
}

func (c *Console) matchRates(d *tablediff.Diff) {
	var rows [][]string
	for _, column := range d.Columns {
		if column.Compared() && d.Changed > 0 {
			// Rounded down, so that 100% means all.
			rate := math.Floor(float64(d.Common-column.Changed)*1000/float64(d.Common)) / 10
			rows = append(rows, []string{column.Name, fmt.Sprintf("%.1f%%", rate), fmt.Sprint(column.Changed)})
		}
	}
	c.titled("In the "+Count(d.Common, "row")+" that both have:", []string{"column", "match", "changed"}, rows)
}

// changedValues shows one line for each value that changed, which stays narrow however wide the table is.
func (c *Console) changedValues(d *tablediff.Diff, sides [2]string) {
	var keys []string
	for _, column := range d.Columns {
		if column.Key {
			keys = append(keys, column.Name)
		}
	}
	var cells [][]*string
	for _, change := range d.Sample {
		key := change.Rows[0][:len(keys):len(keys)]
		for i, column := range d.Columns {
			if change.Differs[i] {
				cells = append(cells, append(key, &column.Name, change.Rows[0][i], change.Rows[1][i]))
			}
		}
	}
	c.titled(sampleTitle("Changed", len(d.Sample), d.Changed), append(keys, "column", sides[0], sides[1]), texts(cells))
}

func (c *Console) unpairedRows(d *tablediff.Diff, side int, name string) {
	var header []string
	sample := d.Sides[side].Sample
	cells := make([][]*string, len(sample))
	for i, column := range d.Columns {
		if column.Types[side] != "" {
			header = append(header, column.Name)
			for n, row := range sample {
				cells[n] = append(cells[n], row[i])
			}
		}
	}
	c.titled(sampleTitle("Only in "+name, len(sample), d.Sides[side].Only), header, texts(cells))
}

func sampleTitle(title string, shown int, all int64) string {
	if int64(shown) < all {
		title += fmt.Sprintf(" (%d of %d rows)", shown, all)
	}
	return title + ":"
}
