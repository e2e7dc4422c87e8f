package metric

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/ast"
)

// Rewrite expands the metrics in each SELECT of a query.
func (l *Layer) Rewrite(query *ast.Node) (*ast.Node, error) {
	var failure error
	query = ast.Rewrite(query, func(n *ast.Node) *ast.Node {
		if n.Kind != ast.Select || failure != nil || !callsMetric(n.Kids...) {
			return n
		}
		s := &selection{Layer: l, columns: names{}, tables: names{}, measured: map[string]*ast.Node{}}
		rewritten, err := s.rewrite(n)
		failure = err
		return cmp.Or(rewritten, n)
	})
	for n := range query.All() {
		if isSemantic(n) {
			failure = cmp.Or(failure, errors.New("a SELECT from __semantic.__table must call METRIC"))
		}
	}
	return query, failure
}

func callsMetric(nodes ...*ast.Node) (found bool) {
	for _, node := range nodes {
		ast.Walk(node, func(n *ast.Node) bool {
			found = found || isCall(n, "METRIC")
			return !n.IsQuery()
		})
	}
	return found
}

func isSemantic(n *ast.Node) bool {
	return n.Kind == ast.Name && strings.EqualFold(n.Dotted(), "__semantic.__table")
}

// selection is one SELECT that calls metrics. It ends up reading one row for each group, with the dimensions and the
// aggregates as columns.
type selection struct {
	*Layer
	projections     []*ast.Node
	dimensions      []*ast.Node // each with its alias
	facts           []*fact
	measured        map[string]*ast.Node // what stands for each aggregate
	columns, tables names
}

func (s *selection) rewrite(written *ast.Node) (*ast.Node, error) {
	query, err := s.spellOut(written)
	if err != nil {
		return nil, err
	}
	s.projections = query.KidsOf(ast.Projections)
	if err := s.findDimensions(query.KidsOf(ast.GroupBy)); err != nil {
		return nil, err
	}
	where := query.Child(ast.Where)
	if where != nil && callsMetric(where) {
		return nil, errors.New("a condition on a metric belongs in HAVING")
	}
	outer := query.Without(ast.From, ast.Where, ast.GroupBy).MapKids(func(clause *ast.Node) *ast.Node {
		grouped, failure := s.grouped(clause, clause.Kind)
		err = cmp.Or(err, failure)
		return grouped
	})
	if err != nil {
		return nil, err
	}
	if having := outer.Child(ast.Having); having != nil {
		outer = outer.Without(ast.Having).WithClause(ast.New(ast.Where, "", having.Kids...))
	}
	groups, err := s.groups(where)
	if err != nil {
		return nil, err
	}
	return outer.WithClause(ast.New(ast.From, "", ast.NewTable(ast.New(ast.Subquery, "", groups), ast.NewIdent(groupsAlias)))), nil
}

// spellOut names the projections, and gives each column one spelling, with a model's name in place of its alias.
func (s *selection) spellOut(query *ast.Node) (*ast.Node, error) {
	qualifiers, err := s.qualifiers(query.KidsOf(ast.From))
	if err != nil {
		return nil, err
	}
	query = query.WithClause(query.Child(ast.Projections).MapKids(func(n *ast.Node) *ast.Node {
		if n.Kind == ast.Column {
			return ast.NewAlias(n, n.Last())
		} else if isCall(n, "METRIC") && len(n.Kids) == 1 {
			return ast.NewAlias(n, ast.NewIdent(n.Kids[0].Dotted()))
		}
		return n
	}))
	return query.MapKids(func(clause *ast.Node) *ast.Node {
		return mapColumns(clause, func(column *ast.Node) *ast.Node {
			parts := s.dialect.NormalizeTree(column).Kids
			if full, ok := qualifiers[parts[0].Text]; ok && len(parts) > 1 {
				parts = slices.Concat(full, parts[1:])
			}
			return column.WithKids(parts...)
		})
	}), nil
}

// qualifiers gives what each alias of FROM stands for: a model's name, or nothing for __semantic.__table.
func (s *selection) qualifiers(from []*ast.Node) (map[string][]*ast.Node, error) {
	qualifiers := map[string][]*ast.Node{}
	for _, item := range from {
		table := cmp.Or(item.Child(ast.Table), item)
		name := table.Child(ast.Name)
		if name == nil || item != table && len(item.Kids) > 1 || !isSemantic(name) && s.models.Get(s.target.Relation(name.Kids, s.dialect)) == nil {
			return nil, errors.New("METRIC joins models by their grains and references, so FROM can only name __semantic.__table " +
				"and models, without conditions: to join anything else, put the SELECT with METRIC in a subquery")
		}
		alias := s.dialect.NameOf(cmp.Or(table.AliasName(), name.Last()))
		if qualifiers[alias] = nil; !isSemantic(name) {
			qualifiers[alias] = s.dialect.NormalizeTree(name).Kids
		}
	}
	return qualifiers, nil
}

func (s *selection) findDimensions(groupBy []*ast.Node) error {
	for _, item := range groupBy {
		meant := []*ast.Node{cmp.Or(s.projection(item), item)}
		switch item.Kind {
		case ast.Grouping, ast.Modifier:
			return fmt.Errorf("metrics cannot be grouped by %s", item.Text)
		case ast.Keyword: // ALL
			meant = slices.DeleteFunc(slices.Clone(s.projections), func(n *ast.Node) bool { return callsMetric(n) })
		case ast.Number:
			place, err := strconv.Atoi(item.Text)
			if err != nil || place < 1 || place > len(s.projections) {
				return fmt.Errorf("GROUP BY %s is no column of the query", item.Text)
			}
			meant = s.projections[place-1 : place]
		}
		for _, n := range meant {
			if callsMetric(n) {
				return errors.New("a query cannot be grouped by a metric")
			}
			s.addDimension(n)
		}
	}
	return nil
}

// addDimension leaves out a constant, which GROUP BY would take for a position.
func (s *selection) addDimension(n *ast.Node) {
	name := "dimension"
	if n.Kind == ast.Alias || n.Kind == ast.Column {
		name = n.Last().Text
	}
	if value := n.Unalias(); len(value.Kids) > 0 {
		s.dimensions = append(s.dimensions, ast.NewAlias(value, s.columns.fresh(name)))
	}
}

// projection gives the one whose name a node is, or nil.
func (s *selection) projection(n *ast.Node) *ast.Node {
	for _, p := range s.projections {
		if n.Kind == ast.Column && len(n.Kids) == 1 && p.Kind == ast.Alias && s.dialect.NameOf(p.Last()) == n.Kids[0].Text {
			return p
		}
	}
	return nil
}

// grouped rewrites a part of a clause to read the groups.
func (s *selection) grouped(part *ast.Node, clause ast.Kind) (grouped *ast.Node, failure error) {
	grouped = replace(part, func(n *ast.Node) (changed *ast.Node) {
		var err error
		dimension := slices.IndexFunc(s.dimensions, func(d *ast.Node) bool { return ast.Equal(d.Unalias(), n) })
		switch named := s.projection(n); {
		case named != nil && clause != ast.Projections && (dimension < 0 || clause == ast.OrderBy):
			changed, err = s.grouped(named.Unalias(), ast.Projections)
		case dimension >= 0:
			changed = groupColumn(s.dimensions[dimension].AliasName())
		case isCall(n, "METRIC"):
			changed, err = s.call(n)
		case n.Kind == ast.Column:
			err = fmt.Errorf("%s must be in GROUP BY, spelled the same", n.Dotted())
		case isAggregate(n, s.dialect):
			err = fmt.Errorf("%s cannot stand beside METRIC, as it has no rows of its own: define a metric for it", n.Text)
		case n.Kind == ast.Projections && n.Child(ast.Star) != nil:
			err = errors.New("* cannot stand beside METRIC: name the columns to group by")
		}
		failure = cmp.Or(failure, err)
		return changed
	})
	return grouped, failure
}

func (s *selection) call(n *ast.Node) (*ast.Node, error) {
	if len(n.Kids) != 1 {
		return nil, errors.New("METRIC takes the name of one metric")
	}
	if m := s.named(n.Kids[0]); m != nil {
		return s.formula(m, s.measure)
	}
	name := n.Kids[0].Dotted()
	if near := diag.Nearest(name, s.names()); near != "" {
		return nil, fmt.Errorf("there is no metric %s: did you mean %s?", name, near)
	}
	return nil, fmt.Errorf("there is no metric %s", name)
}

// measure has an aggregate computed, once, and gives the column that holds it.
func (s *selection) measure(m *model.Metric, aggregate *ast.Node) (*ast.Node, error) {
	id := string(ast.AppendCanonical(nil, aggregate))
	if s.measured[id] == nil {
		f, err := s.factOf(aggregate)
		if err == nil {
			aggregate, err = f.bind(aggregate)
		}
		if err != nil {
			return nil, m.Errorf("%v", err)
		}
		name := s.columns.fresh(m.Name)
		f.measures, s.measured[id] = append(f.measures, ast.NewAlias(aggregate, name)), groupColumn(name)
	}
	return s.measured[id], nil
}
