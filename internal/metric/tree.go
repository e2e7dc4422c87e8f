package metric

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// replace gives each outermost node for which change has something in its place. It leaves subqueries and the
// parameters of lambdas alone.
func replace(n *ast.Node, change func(*ast.Node) *ast.Node) *ast.Node {
	if n.IsQuery() {
		return n
	}
	if changed := change(n); changed != nil {
		return changed
	}
	inner := change
	if n.Kind == ast.Lambda {
		inner = func(use *ast.Node) *ast.Node {
			isParameter := func(p *ast.Node) bool { return strings.EqualFold(p.Text, use.Kids[0].Text) }
			if use.Kind == ast.Column && slices.ContainsFunc(n.Kids[0].Kids, isParameter) {
				return use
			}
			return change(use)
		}
	}
	return n.MapKids(func(kid *ast.Node) *ast.Node { return replace(kid, inner) })
}

func mapColumns(n *ast.Node, change func(*ast.Node) *ast.Node) *ast.Node {
	return replace(n, func(n *ast.Node) *ast.Node {
		if n.Kind == ast.Column {
			return change(n)
		}
		return nil
	})
}

// mapOperands changes what a formula is made of: aggregates, and the names outside them.
func mapOperands(n *ast.Node, d *dialect.Dialect, change func(*ast.Node) *ast.Node) *ast.Node {
	return replace(n, func(n *ast.Node) *ast.Node {
		if n.Kind == ast.Column || isAggregate(n, d) {
			return change(n)
		}
		return nil
	})
}

func isAggregate(n *ast.Node, d *dialect.Dialect) bool {
	return n.Kind == ast.Call && n.Child(ast.Over) == nil && (d.Function(n.Text).Is(dialect.Aggregate) || n.Child(ast.WithinGroup) != nil)
}

func isCall(n *ast.Node, names ...string) bool {
	return n.Kind == ast.Call && slices.Contains(names, strings.ToUpper(n.Text))
}

// values gives an aggregate without its conditions.
func values(aggregate *ast.Node) *ast.Node {
	return ast.Rewrite(aggregate, func(n *ast.Node) *ast.Node {
		switch {
		case n.Kind == ast.Filter:
			return nil
		case n.Kind == ast.When, isCall(n, "IF", "IFF", "IIF") && len(n.Kids) > 0, n.Kind == ast.Case && n.Kids[0].Kind != ast.When:
			return n.WithKids(n.Kids[1:]...)
		}
		return n
	})
}
