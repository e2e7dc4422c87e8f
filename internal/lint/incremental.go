package lint

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/scope"
)

func missingTimeFilter(s Subject) []*diag.Error {
	if s.Kind.Name != model.TimeRange || s.Query == nil || usesBatchBounds(s.Model, s.Models) {
		return nil
	}
	return []*diag.Error{s.fault(nil, "%s reads all its input for every batch", s.Name).
		WithHint("filter it, as in WHERE %s BETWEEN @start_dt AND @end_dt", s.Kind.TimeColumn)}
}

// usesBatchBounds gives a template that may branch on time the benefit of the doubt.
func usesBatchBounds(m *model.Model, models *model.Set) bool {
	if m.UsesTime && m.Opaque != "" {
		return true
	}
	for n := range m.Query.All() {
		if n.Kind == ast.MacroVar && (strings.HasPrefix(n.Text, "start_") || strings.HasPrefix(n.Text, "end_")) {
			return true
		}
	}
	return slices.ContainsFunc(m.Parents, func(name relation.Name) bool {
		parent := models.Get(name)
		return parent.Kind.Name == model.Embedded && usesBatchBounds(parent, models)
	})
}

// maxDateFilter finds a high-water mark: the greatest value that the model holds already, or the last day of a table.
func maxDateFilter(s Subject) (faults []*diag.Error) {
	if !s.Kind.Name.Incremental() || s.Kind.Name == model.Unmanaged || s.Scopes == nil {
		return nil
	}
	for _, query := range s.Scopes.Queries {
		if query == s.Scopes.Root || len(query.Sources) != 1 || query.Node.Child(ast.GroupBy) != nil {
			continue
		}
		for n := range query.Node.Child(ast.Projections).All() {
			if isMax := n.Kind == ast.Call && strings.EqualFold(n.Text, "MAX") && len(n.Kids) == 1; isMax && s.marksProgress(n.Kids[0], query) {
				faults = append(faults, s.fault(n, "%s chooses its rows by a maximum, which misses late rows and breaks restatements", s.Name).
					WithHint("filter on @start_dt and @end_dt, and set lookback for late rows"))
			}
		}
	}
	return faults
}

func (s Subject) marksProgress(value *ast.Node, query *scope.Query) bool {
	source := query.Sources[0]
	if read, ok := source.Key.(*model.Model); ok && read.Name == s.Name {
		return true
	}
	return source.Name != nil && query.Node.Child(ast.Where) == nil && value.Kind == ast.Column && strings.EqualFold(value.Last().Text, s.Kind.TimeColumn)
}

// missingLookback minds only models that read sources: the days that a parent loads again are reopened in its readers.
func missingLookback(s Subject) []*diag.Error {
	if s.Kind.Name != model.TimeRange || s.Schedule.Lookback > 0 || !readsSource(s.Model, s.Models) {
		return nil
	}
	return []*diag.Error{s.fault(nil, "%s never loads a row that arrives after its interval was loaded", s.Name).
		WithHint("add lookback to its kind, or this rule to its ignored_rules if no row is ever late")}
}

// readsSource looks through models that store no rows.
func readsSource(m *model.Model, models *model.Set) bool {
	seen := map[*model.Model]bool{}
	for open := []*model.Model{m}; len(open) > 0; open = open[1:] {
		if len(open[0].Sources) > 0 || open[0].Kind.Name == model.External {
			return true
		}
		for _, name := range open[0].Parents {
			parent := models.Get(name)
			if kind := parent.Kind.Name; !seen[parent] && (kind == model.View || kind == model.Embedded || kind == model.External) {
				seen[parent], open = true, append(open, parent)
			}
		}
	}
	return false
}
