package metric

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/sql/ast"
)

// fact is the aggregates over one model's rows.
type fact struct {
	*selection
	model    *model.Model
	paths    *paths
	aliases  map[*model.Model]*ast.Node // of the models that are joined so far
	taken    names
	from     []*ast.Node
	measures []*ast.Node // each with its alias
}

// factOf finds the model whose rows an aggregate runs over: the one that leads to all the others that it names.
func (s *selection) factOf(aggregate *ast.Node) (*fact, error) {
	named := s.modelsIn(aggregate)
	if len(named) == 0 {
		return nil, fmt.Errorf("%s names no model's column: write one as schema.model.column", aggregate.Text)
	}
	measured := s.modelsIn(values(aggregate))
	candidates := slices.Concat(measured, named)
	at := slices.IndexFunc(candidates, func(root *model.Model) bool {
		return !slices.ContainsFunc(named, func(m *model.Model) bool { return s.joins.from(root).steps[m] == nil })
	})
	if at < 0 {
		return nil, fmt.Errorf("no grains and references join %s", listed(named))
	}
	root := candidates[at]
	if len(measured) > 0 && at >= len(measured) && !aggregate.Has(ast.DistinctArgs) && !isCall(aggregate, "MIN", "MAX") {
		return nil, fmt.Errorf("%s would take a row of %s once for each row of %s", aggregate.Text, measured[0].Name, root.Name)
	}
	if at := slices.IndexFunc(s.facts, func(f *fact) bool { return f.model == root }); at >= 0 {
		return s.facts[at], nil
	}
	f := &fact{selection: s, model: root, paths: s.joins.from(root), aliases: map[*model.Model]*ast.Node{}, taken: names{}}
	s.facts = append(s.facts, f)
	return f, f.join(root)
}

func (s *selection) modelsIn(n *ast.Node) (models []*model.Model) {
	mapColumns(n, func(column *ast.Node) *ast.Node {
		if m, _ := s.qualifier(column); m != nil && !slices.Contains(models, m) {
			models = append(models, m)
		}
		return column
	})
	return models
}

// qualifier gives the model with whose full name a column starts, if any, and the parts after that.
func (l *Layer) qualifier(column *ast.Node) (*model.Model, []*ast.Node) {
	for length := min(3, len(column.Kids)-1); length > 0; length-- {
		if m := l.models.Get(l.target.Relation(column.Kids[:length], l.dialect)); m != nil {
			return m, column.Kids[length:]
		}
	}
	return nil, column.Kids
}

// bind points each column of an expression at its model, and joins that.
func (f *fact) bind(n *ast.Node) (bound *ast.Node, failure error) {
	bound = mapColumns(n, func(column *ast.Node) *ast.Node {
		m, parts, err := f.owner(column)
		if err == nil {
			err = f.join(m)
		}
		failure = cmp.Or(failure, err)
		return ast.NewColumn(append([]*ast.Node{f.aliases[m]}, parts...)...)
	})
	return bound, failure
}

// owner gives the model that a column is qualified with, or else the nearest one that has it.
func (f *fact) owner(column *ast.Node) (*model.Model, []*ast.Node, error) {
	m, parts := f.qualifier(column)
	if m != nil {
		if m.Columns != nil && !hasColumn(m, parts[0]) {
			return nil, nil, fmt.Errorf("%s has no column %s", m.Name, parts[0].Text)
		}
		return m, parts, nil
	}
	if len(parts) > 1 {
		if found := f.nearest(func(m *model.Model) bool { return strings.EqualFold(m.Name.Table, parts[0].Text) }); len(found) == 1 {
			return found[0], parts[1:], nil
		}
	}
	found := f.nearest(func(m *model.Model) bool { return hasColumn(m, parts[0]) })
	switch unknown := f.model.Columns == nil; {
	case len(found) == 0 && unknown:
		return f.model, parts, nil
	case len(found) == 0:
		return nil, nil, fmt.Errorf("%s is no column of %s, nor of a model that its grains and references lead to", column.Dotted(), f.model.Name)
	case len(found) > 1 || unknown && found[0] != f.model:
		if unknown {
			found = append(found, f.model)
		}
		return nil, nil, fmt.Errorf("%s could be a column of %s: qualify it with the model's name", column.Dotted(), listed(found))
	}
	return found[0], parts, nil
}

// nearest gives the wanted models that take the fewest joins.
func (f *fact) nearest(wanted func(*model.Model) bool) (found []*model.Model) {
	for _, m := range f.paths.nearest {
		if len(found) > 0 && f.paths.steps[m].depth > f.paths.steps[found[0]].depth {
			break
		}
		if wanted(m) {
			found = append(found, m)
		}
	}
	return found
}

func hasColumn(m *model.Model, name *ast.Node) bool {
	return slices.ContainsFunc(m.Columns, func(column string) bool { return strings.EqualFold(column, name.Text) })
}

// join adds a model, and those on the way to it.
func (f *fact) join(m *model.Model) error {
	step := f.paths.steps[m]
	switch {
	case f.aliases[m] != nil:
		return nil
	case step == nil:
		return fmt.Errorf("no reference leads from %s to a grain of %s, so a join could count its rows twice", f.model.Name, m.Name)
	case step.ambiguous:
		return fmt.Errorf("more than one reference leads from %s to %s", f.model.Name, m.Name)
	case m.Kind.Name == model.Embedded:
		return fmt.Errorf("%s is of the kind EMBEDDED, and has no table", m.Name)
	case m != f.model:
		if err := f.join(step.from.model); err != nil {
			return err
		}
	}
	f.aliases[m] = f.taken.fresh(m.Name.Table)
	source := ast.NewTable(model.NameNode(m.Name), f.aliases[m])
	if m != f.model {
		on, err := f.condition(step)
		if err != nil {
			return err
		}
		source = ast.New(ast.Join, "LEFT JOIN", source, ast.New(ast.On, "", on))
	}
	f.from = append(f.from, source)
	return nil
}

func (f *fact) condition(step *step) (condition *ast.Node, err error) {
	for i := range step.to.parts {
		var sides [2]*ast.Node
		for side, k := range [...]key{step.from, step.to} {
			if sides[side], err = f.translated(k.parts[i], k.model.Dialect); err != nil {
				return nil, err
			}
			sides[side] = mapColumns(sides[side], func(column *ast.Node) *ast.Node {
				return ast.NewColumn(append([]*ast.Node{f.aliases[k.model]}, column.Kids...)...)
			})
		}
		condition = ast.Chain("AND", condition, ast.NewBinary(sides[0], "=", sides[1]))
	}
	return condition, nil
}

// query aggregates the fact's rows by the dimensions.
func (f *fact) query(where *ast.Node) (query *ast.Node, err error) {
	groups, columns := make([]*ast.Node, len(f.dimensions)), make([]*ast.Node, len(f.dimensions))
	for i, dimension := range f.dimensions {
		if groups[i], err = f.bind(dimension.Unalias()); err != nil {
			return nil, err
		}
		columns[i] = ast.NewAlias(groups[i], dimension.AliasName())
	}
	var groupBy *ast.Node
	if len(groups) > 0 {
		groupBy = ast.New(ast.GroupBy, "", groups...)
	}
	if where != nil {
		if where, err = f.bind(where); err != nil {
			return nil, err
		}
	}
	projections := ast.New(ast.Projections, "", append(columns, f.measures...)...)
	return ast.New(ast.Select, "", projections, ast.New(ast.From, "", f.from...), where, groupBy), nil
}

// listed names the first few models.
func listed(models []*model.Model) string {
	const most = 4
	texts := make([]string, min(len(models), most))
	for i := range texts {
		texts[i] = models[i].Name.String()
	}
	if len(models) > most {
		texts = append(texts, "others")
	}
	return strings.Join(texts, " and ")
}

// names are those that are in use, in lower case.
type names map[string]bool

func (taken names) fresh(wish string) *ast.Node {
	wish = strings.ToLower(wish)
	name := wish
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s_%d", wish, n)
	}
	taken[name] = true
	return ast.NewIdent(name)
}
