package load

import (
	"slices"

	"github.com/weftsql/weft/internal/macro"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/scope"
)

// Analyse implements [model.Code].
func (c *code) Analyse(upstream model.Upstream) (model.Analysis, error) {
	return c.analyse(upstream, &macro.Trace{})
}

// analyse expands all the code for no moment in particular. The trace gains what that uses.
func (c *code) analyse(upstream model.Upstream, trace *macro.Trace) (a model.Analysis, err error) {
	x, err := c.expander(nil, upstream)
	if err != nil {
		return a, err
	}
	x.Trace, trace.Unsettled, trace.UsesTime = trace, slices.Clip(c.unsettled), false
	a.Reads = slices.Clip(c.dependsOn)
	var faults [5]error

	a.Query, faults[0] = c.expandQuery(x)
	a.UsesTime = trace.UsesTime || c.model.Program != nil
	c.noteReads(&a, model.ByQuery, x.Dialect, a.Query)
	c.noteReads(&a, model.ByQuery, x.Dialect, trace.Unsettled...)

	inQuery := len(trace.Unsettled)
	a.Phases[model.Before], faults[1] = c.expandStatements(x, model.Before)
	a.Phases[model.After], faults[2] = c.expandStatements(x, model.After)
	a.Statements = slices.Concat(a.Phases[model.Before], a.Phases[model.After])
	c.noteReads(&a, model.ByStatement, x.Dialect, slices.Concat(a.Statements, trace.Unsettled[inQuery:])...)
	c.noteReads(&a, model.ByStatement, x.Dialect, c.mergeConditions(x)...)
	a.Opaque, trace.Unsettled = hashTrees(x.Dialect, trace.Unsettled), nil

	x.Moment.Stage = string(model.Promoting)
	a.Phases[model.OnVirtualUpdate], faults[3] = c.expandStatements(x, model.OnVirtualUpdate)
	a.Audits, faults[4] = c.expandAudits(x)
	checker := model.ByCheck
	if c.model.Kind.Name == model.Audit {
		checker = model.ByQuery
	}
	c.noteReads(&a, checker, x.Dialect, slices.Concat(a.Phases[model.OnVirtualUpdate], trace.Unsettled)...)
	for _, audit := range a.Audits {
		by := checker
		if by == model.ByCheck && !audit.Blocking {
			by = model.ByWarning
		}
		c.noteReads(&a, by, audit.Dialect, audit.Query)
	}
	a.OpaqueChecks, a.NeedsColumns = hashTrees(x.Dialect, trace.Unsettled), trace.NeedsColumns
	return a, join(faults[:]...)
}

// mergeConditions expands when_matched and merge_filter, which may read tables.
func (c *code) mergeConditions(x *macro.Expander) (expanded []*ast.Node) {
	kind := &c.model.Kind
	for _, written := range append(slices.Clip(kind.WhenMatched), kind.MergeFilter) {
		if written != nil {
			nodes, _ := x.Expand(written) // faults are reported with the kind
			expanded = append(expanded, nodes...)
		}
	}
	return expanded
}

func (c *code) noteReads(a *model.Analysis, by model.Reader, d *dialect.Dialect, trees ...*ast.Node) {
	note := func(table *ast.Node, by model.Reader) {
		name := c.model.Target.Relation(table.Kids, d)
		if !name.IsZero() && name != (relation.Name{Table: model.AuditedRows}) {
			a.Reads = append(a.Reads, model.Read{Name: name, Span: table.Span, By: by})
		}
	}
	for _, tree := range trees {
		if tree == nil {
			continue
		}
		for _, table := range scope.Tables(tree, d) {
			note(table, by)
		}
		for _, kid := range tree.Kids {
			// A name alone in a branch may be a column's, so it counts as statements' do: only if it is a model's.
			if tree.Kind == ast.List && kid.Kind == ast.Name {
				note(kid, max(by, model.ByStatement))
			}
		}
	}
}
