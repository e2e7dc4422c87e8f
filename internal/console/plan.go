package console

import (
	"fmt"
	"strings"

	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/plan"
)

// PlanStyle says how to show a plan.
type PlanStyle struct {
	Base  string // the environment that it is compared with
	Diffs bool
}

// listLength is how many lines of a list are shown without --verbose.
const listLength = 40

// Plan shows what a plan changes, and what it will load.
func (c *Console) Plan(p *plan.Plan, style PlanStyle) {
	name := p.Environment.Name
	switch {
	case p.Empty() && p.Previous == nil && style.Base != "":
		c.Printf("No changes: the files match %s, so %s is not created. --include-unmodified creates it.\n", style.Base, name)
		return
	case p.Empty():
		c.Printf("No changes to plan for %s.\n", name)
		return
	case style.Base == "":
		c.Printf("%s\n", c.Bold("The environment "+name+" will be created."))
	case style.Base != name:
		c.Printf("%s\n", c.Bold("The environment "+name+" will be created from "+style.Base+"."))
	default:
		c.Printf("%s\n", c.Bold("The plan for "+name+":"))
	}
	c.Changes(p, style.Diffs)
	if c.Printf("\n"); !c.Loads(p, "To do:") {
		c.Printf("Nothing is computed.\n")
	}
	if p.Promotion != nil {
		c.Printf("Views: %d to switch, %d to drop.\n", len(p.Promotion.Publish), len(p.Promotion.Retire))
	}
	c.Printf("\n")
}

// Changes shows the models that are added, removed and modified, and how many are spared.
func (c *Console) Changes(p *plan.Plan, diffs bool) {
	var added, removed, indirect []string
	var direct []plan.Change
	for _, change := range p.Changes {
		switch {
		case change.Category == plan.Added:
			added = append(added, c.Green("+ "+change.Name.String()))
		case change.Category == plan.Removed:
			removed = append(removed, c.Red("- "+change.Name.String()))
		case change.Indirect:
			indirect = append(indirect, c.headline(change))
		default:
			direct = append(direct, change)
		}
	}
	c.section("Added:", added)
	c.section("Removed:", removed)
	if len(direct) > 0 {
		c.Printf("\n%s\n", c.Bold("Directly modified:"))
	}
	for _, change := range direct {
		c.Change(change, diffs)
	}
	c.section("Indirectly modified:", indirect)
	var kept []string
	for _, name := range p.Kept {
		kept = append(kept, "= "+name.String())
	}
	c.section("Reached, but not rebuilt, as the change was called non-breaking by hand:", kept)
	if len(p.Spared) > 0 {
		c.Printf("\n%s %s downstream, which the changes do not reach.\n", c.Bold("Spared:"), Count(len(p.Spared), "model"))
		for _, name := range p.Spared {
			if c.Verbosity > 0 {
				c.Printf("  = %s\n", name)
			}
		}
	}
}

// Change shows one modified model.
func (c *Console) Change(change plan.Change, diff bool) {
	c.Printf("  %s\n", c.headline(change))
	if !diff {
		return
	}
	for line := range strings.Lines(change.Diff) {
		text := inert(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
		switch line[0] {
		case '+':
			text = c.Green(text)
		case '-':
			text = c.Red(text)
		case '@':
			text = c.Faint(text)
		}
		c.Printf("      %s\n", text)
	}
}

// reasonsShown keeps the line of a model that reads hundreds of changed columns readable.
const reasonsShown = 4

func (c *Console) headline(change plan.Change) string {
	line := c.Yellow("~ " + change.Name.String())
	if !change.Indirect || change.Category == plan.ForwardOnly {
		line += " (" + string(change.Category) + ")"
	}
	reasons := change.Reasons
	if more := len(reasons) - reasonsShown; more > 0 && c.Verbosity == 0 {
		reasons = append(reasons[:reasonsShown:reasonsShown], fmt.Sprintf("%d more", more))
	}
	if len(reasons) > 0 {
		line += ": reached by " + strings.Join(reasons, ", ")
	}
	return line
}

// Loads lists the steps under a title, and reports whether there were any.
func (c *Console) Loads(p *plan.Plan, title string) bool {
	var lines []string
	width := 0
	for _, step := range p.Steps {
		width = max(width, len(step.Snapshot.Name.String()))
	}
	for _, step := range p.Steps {
		lines = append(lines, fmt.Sprintf("%-*s  %s", width, step.Snapshot.Name, describe(step)))
	}
	c.list(title, lines)
	return len(lines) > 0
}

func describe(step *plan.Step) string {
	var parts []string
	add := func(when bool, text string) {
		if when {
			parts = append(parts, text)
		}
	}
	ledger, loads := step.Table.Ledger, len(step.Batches) > 0
	add(step.Evolves == step.Table.Name, "keep its table, with the new columns")
	switch kind := step.Table.Kind; {
	case !kind.Stored():
		add(loads, "audit")
	case kind == model.View:
		add(loads || !ledger.Created, "create the view")
	case !loads:
		add(!ledger.Created, "create the table, empty")
	case step.Table.Loading.Incremental():
		add(ledger.Replace, "empty the table")
		add(true, step.Days().String())
		add(len(step.Batches) > 1, "in "+Count(len(step.Batches), "batch"))
	default:
		add(true, "load whole")
	}
	add(len(step.Assume) > 0, "record as loaded")
	add(step.Audit, "audit the stored rows")
	if step.Table.Preview {
		return strings.Join(parts, ", ") + " (preview)"
	}
	return strings.Join(parts, ", ")
}

func (c *Console) section(title string, lines []string) {
	if len(lines) > 0 {
		c.Printf("\n")
		c.list(title, lines)
	}
}

func (c *Console) list(title string, lines []string) {
	if len(lines) > 0 {
		c.Printf("%s\n", c.Bold(title))
	}
	for i, line := range lines {
		if i == listLength && c.Verbosity == 0 {
			c.Printf("  and %d more; --verbose lists them\n", len(lines)-i)
			break
		}
		c.Printf("  %s\n", line)
	}
}
