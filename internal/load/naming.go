package load

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// nameColumns gives aliases to the columns that engines would name each in its own way. As in SQLMesh, a cast of a
// column keeps the column's name, and any other expression of the model's own is _col_ and its position.
func nameColumns(n *ast.Node, d *dialect.Dialect, outermost bool) *ast.Node {
	switch n.Kind {
	case ast.Projections:
		return nameProjections(n, d, outermost)
	case ast.Select, ast.Subquery, ast.SetOp, ast.With, ast.CTE, ast.From, ast.Join, ast.Joined, ast.Table:
		outermost = outermost && n.IsQuery()
		return n.MapKids(func(kid *ast.Node) *ast.Node {
			named := nameColumns(kid, d, outermost)
			outermost = outermost && !kid.IsQuery() // the first operand names the columns
			return named
		})
	}
	return n
}

func nameProjections(list *ast.Node, d *dialect.Dialect, outermost bool) *ast.Node {
	var taken map[string]bool
	position := -1
	return list.MapKids(func(n *ast.Node) *ast.Node {
		if position++; outputName(n) != nil {
			return n
		}
		if taken == nil {
			taken = map[string]bool{}
			for _, other := range list.Kids {
				if name := outputName(other); name != nil {
					taken[d.NameOf(name)] = true
				}
			}
		}
		name := castName(n)
		if name == nil || taken[d.NameOf(name)] {
			if !outermost || mayBeSeveral(n, d) {
				return n
			}
			name = ast.NewIdent("_col_" + strconv.Itoa(position))
		}
		taken[d.NameOf(name)] = true
		value := *n
		value.Comments = nil
		return ast.NewAlias(&value, name).At(n)
	})
}

// outputName gives the identifier that names a projection on every engine, or nil.
func outputName(n *ast.Node) *ast.Node {
	switch n.Kind {
	case ast.Alias:
		return n.AliasName()
	case ast.Column:
		return n.Last()
	}
	return nil
}

func castName(n *ast.Node) *ast.Node {
	for n.Kind == ast.Cast || n.Kind == ast.Paren {
		n = n.Kids[0]
	}
	switch {
	case n.Kind == ast.Column, n.Kind == ast.Field && n.Last().Kind == ast.Ident:
		return n.Last()
	case n.Kind == ast.Path && n.Last().Kind == ast.Key:
		return ast.NewIdent(n.Last().Text)
	}
	return nil
}

// mayBeSeveral reports whether a projection can stand for more columns than one.
func mayBeSeveral(n *ast.Node, d *dialect.Dialect) bool {
	if n.Kind == ast.Star || n.Kind == ast.Field && n.Last().Kind == ast.Star {
		return true
	}
	if n.Kind == ast.Call && (strings.EqualFold(n.Text, "COLUMNS") || d.Function(n.Text).Is(dialect.Generator)) {
		return true
	}
	return !n.IsQuery() && slices.ContainsFunc(n.Kids, func(kid *ast.Node) bool { return kid.Kind != ast.Star && mayBeSeveral(kid, d) })
}

// firstSelect gives the part of a query that names its columns.
func firstSelect(query *ast.Node) *ast.Node {
	for query.Kind == ast.SetOp || query.Kind == ast.Subquery {
		query = query.Kids[slices.IndexFunc(query.Kids, func(kid *ast.Node) bool { return !kid.IsClause() })]
	}
	return query
}
