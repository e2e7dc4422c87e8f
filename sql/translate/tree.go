package translate

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
)

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// choice makes CASE WHEN condition THEN yes ELSE no END. No may be nil.
func choice(condition, yes, no *ast.Node) *ast.Node {
	if no != nil {
		no = ast.New(ast.Else, "", no)
	}
	return ast.New(ast.Case, "", ast.New(ast.When, "", condition, yes), no)
}

func without(n, kid *ast.Node) *ast.Node {
	return n.MapKids(func(other *ast.Node) *ast.Node { return either(other == kid, nil, other) })
}

// withCondition adds to the WHERE of a query.
func withCondition(n, condition *ast.Node) *ast.Node {
	return n.WithClause(ast.New(ast.Where, "", ast.Chain("AND", append(slices.Clip(n.KidsOf(ast.Where)), condition)...)))
}

// contains reports whether an expression, leaving its subqueries aside, has a node that passes a test.
func contains(n *ast.Node, test func(*ast.Node) bool) bool {
	return test(n) || !n.IsQuery() && slices.ContainsFunc(n.Kids, func(kid *ast.Node) bool { return contains(kid, test) })
}
