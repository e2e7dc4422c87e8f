package scope

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// readProjection adds the columns that an item of the SELECT list makes.
func (f *frame) readProjection(n *ast.Node) {
	value, how := n.Unalias(), reading{clause: ast.Projections}
	if isColumnsCall(n) && len(n.Kids) == 1 && n.Kids[0].Kind == ast.Star {
		n = n.Kids[0]
	}
	switch {
	case n.Kind == ast.Star:
		f.readStar(n)
	case f.spreads(value, n != value) || n.Kind == ast.Alias && len(n.Kids) > 2:
		rest := f.addColumn("", n, how)
		rest.Rest, f.q.Open = true, true
		f.renames = append(f.renames, &rest.Expr)
	case n.Kind == ast.Alias:
		f.q.Partial = f.q.Partial || f.dialect.Scoping.UnnestsStructs && f.generates(value.Unparen())
		f.addColumn(f.dialect.NameOf(n.AliasName()), value, how)
	case n.Unparen().Kind == ast.Column:
		f.addColumn(f.dialect.NameOf(n.Unparen().Last()), value, how)
	default:
		f.addColumn("", value, how)
	}
}

func isColumnsCall(n *ast.Node) bool {
	return n.Kind == ast.Call && strings.EqualFold(n.Text, "COLUMNS")
}

// spreads reports whether an expression may make several columns.
func (f *frame) spreads(n *ast.Node, aliased bool) bool {
	switch n.Kind {
	case ast.Field:
		return n.Last().Kind == ast.Star || hasColumnsCall(n)
	case ast.MacroCall:
		return !aliased
	case ast.Call: // unnest(a_struct), explode(a_map)
		if (!aliased || n.Child(ast.NamedArg) != nil) && f.generates(n) {
			return true
		}
	}
	return hasColumnsCall(n)
}

func (f *frame) generates(n *ast.Node) bool {
	return n.Kind == ast.Call && f.dialect.Function(n.Text).Is(dialect.Generator)
}

// hasColumnsCall reports whether an expression is repeated for each column that COLUMNS(...) matches.
func hasColumnsCall(n *ast.Node) bool {
	if n.Kind == ast.Column || n.IsQuery() || n.Kind == ast.Unary && n.Text == "*" {
		return false
	}
	return isColumnsCall(n) || slices.ContainsFunc(n.Kids, hasColumnsCall)
}

func (f *frame) addColumn(name string, value *ast.Node, how reading) *Column {
	column := &f.columnSlab.take(1)[0]
	f.read(&column.Expr, value, how)
	f.output(name, column)
	return column
}

func (f *frame) output(name string, column *Column) {
	column.Name = name
	f.q.Columns, f.q.names = append(f.q.Columns, column), append(f.q.names, name)
}

// passOn adds a column that is other columns as they are.
func (f *frame) passOn(name string, origin *ast.Node, certain bool, targets ...Target) {
	start := len(f.targets)
	f.targets = append(f.targets, targets...)
	if name == "" { // the engine's name for it is known only as a part of the whole row
		f.targets = append(f.targets, Target{Source: targets[0].Source, Column: WholeRow, Doubtful: true})
	}
	column := &f.columnSlab.take(1)[0]
	column.Expr = Expr{Node: origin, Query: f.q, Refs: f.refSlab.take(1), ID: f.nextID(), Traits: Ungrouped}
	column.Refs[0] = Ref{Node: origin, Name: name, Targets: f.targetSlab.pop(&f.targets, start), Certain: certain}
	f.output(name, column)
}

// addRest adds a column that stands for any number of columns.
func (f *frame) addRest(n *ast.Node) *Column {
	rest := f.addColumn("", n, reading{clause: ast.Projections, lenient: true})
	rest.Rest, f.q.Open = true, true
	return rest
}
