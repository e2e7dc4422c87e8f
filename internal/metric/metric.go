// Package metric rewrites a query that calls METRIC(name) into plain SQL.
//
// Each aggregate is computed on the rows of one model, its fact, joined only with models of which each fact row has at
// most one row. Facts are aggregated apart and then put side by side, so that no row is ever counted twice.
package metric

import (
	"maps"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/graph"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/translate"
)

// maxSize is the most nodes that a formula may come to. Each level of metrics can double it.
const maxSize = 10_000

// Layer is a project's metrics and models, for queries in one dialect.
type Layer struct {
	dialect *dialect.Dialect
	target  model.Target
	models  *model.Set
	metrics map[string]*model.Metric
	joins   *joins
}

// New checks that the metrics have distinct names, and build on each other without a cycle.
func New(metrics []*model.Metric, models *model.Set, target model.Target, d *dialect.Dialect) (*Layer, error) {
	l := &Layer{dialect: d, target: target, models: models, metrics: map[string]*model.Metric{}, joins: newJoins(models)}
	var faults []error
	for _, m := range metrics {
		if other := l.metrics[m.Name]; other != nil {
			faults = append(faults, m.Errorf("it is also defined in %s", other.File.Path))
		}
		l.metrics[m.Name] = m
	}
	uses := map[*model.Metric][]*model.Metric{}
	for _, m := range metrics {
		mapOperands(m.Expression, m.Dialect, func(n *ast.Node) *ast.Node {
			if used := l.named(n); used != nil {
				uses[m] = append(uses[m], used)
			} else if n.Kind == ast.Column {
				faults = append(faults, m.Errorf("%s is neither a metric nor inside an aggregate function", n.Dotted()).Suggest(n.Dotted(), l.names()))
			}
			return n
		})
	}
	if _, cycle := graph.Sort(metrics, func(m *model.Metric) []*model.Metric { return uses[m] }); cycle != nil {
		faults = append(faults, cycle[0].Errorf("it depends on itself, through %s", cycle[1%len(cycle)].Name))
	}
	return l, diag.Join(faults...)
}

func (l *Layer) names() []string { return slices.Sorted(maps.Keys(l.metrics)) }

// named gives the metric that a word or a string names, or nil.
func (l *Layer) named(n *ast.Node) *model.Metric {
	if n.Kind != ast.Column && n.Kind != ast.String {
		return nil
	}
	return l.metrics[strings.ToLower(n.Dotted())]
}

// formula expands a metric down to its aggregates, and puts in the place of each what measure gives for it.
func (l *Layer) formula(top *model.Metric, measure func(*model.Metric, *ast.Node) (*ast.Node, error)) (*ast.Node, error) {
	var expand func(*model.Metric) *ast.Node
	var failure error
	size := 0
	expand = func(m *model.Metric) *ast.Node {
		for range m.Expression.All() {
			size++
		}
		expression, err := l.translated(m.Expression, m.Dialect)
		switch {
		case failure != nil:
		case err != nil:
			failure = m.Errorf("%v", err)
		case size > maxSize:
			failure = top.Errorf("it expands to more than %d terms", maxSize)
		default:
			return mapOperands(expression, l.dialect, func(n *ast.Node) *ast.Node {
				if used := l.named(n); used != nil {
					return expand(used)
				}
				if failure == nil {
					n, failure = measure(m, n)
				}
				return n
			})
		}
		return m.Expression
	}
	formula := expand(top)
	return formula, failure
}

func (l *Layer) translated(n *ast.Node, from *dialect.Dialect) (*ast.Node, error) {
	return translate.Tree(n, translate.Options{From: from, To: l.dialect})
}
