package console

import (
	"fmt"
	"strings"

	"github.com/weftsql/weft/internal/event"
)

// shownRows is how many missing rows, and how many unexpected ones, are listed unless all are asked for.
const shownRows = 20

func (c *Console) showTested(e event.Tested) {
	switch {
	case !e.Passed():
		c.Printf("%s %s of %s  %s\n", c.Red("FAIL"), c.Bold(inert(e.Name)), e.Model, c.Faint(e.Place))
		if e.Description != "" {
			c.Printf("  %s\n", inert(strings.TrimSpace(e.Description)))
		}
	case c.Verbosity > 0 || len(e.Preserved) > 0:
		c.Printf("%s %s of %s  %s\n", c.Green("ok"), inert(e.Name), e.Model, c.Faint(e.Place))
	}
	for _, view := range e.Preserved {
		c.Printf("  preserved %s\n", view)
	}
	if e.Err != nil {
		c.Printf("  %s\n", strings.ReplaceAll(e.Err.Error(), "\n", "\n  "))
	}
	for _, difference := range e.Differences {
		c.showDifference(difference)
	}
	if !e.Passed() {
		c.Printf("\n")
	}
}

func (c *Console) showDifference(d event.Difference) {
	subject := "The query"
	if d.CTE != "" {
		subject = "The CTE " + inert(d.CTE)
	}
	switch {
	case d.OnlyOrder:
		c.Printf("  %s gives the right rows in another order:\n", subject)
	case len(d.Differing) > 0:
		c.Printf("  %s gives other values for %s:\n", subject, inert(strings.Join(d.Differing, ", ")))
	default:
		c.Printf("  %s lacks %s, and gives %s:\n", subject, Count(len(d.Missing), "expected row"), Count(len(d.Unexpected), "other"))
	}
	lines := append(c.marked("- expected", d.Missing), c.marked("+ actual", d.Unexpected)...)
	c.Printf("%s", c.table("    ", append([]string{""}, d.Columns...), lines))
}

func (c *Console) marked(mark string, cells [][]*string) (lines [][]string) {
	for i, row := range texts(cells) {
		if i == shownRows && c.Verbosity == 0 {
			return append(lines, []string{fmt.Sprintf("%s: %d more (-v)", mark, len(cells)-i)})
		}
		lines = append(lines, append([]string{mark}, row...))
	}
	return lines
}
