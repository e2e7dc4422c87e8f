package translate

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
)

const (
	innerAlias = "_t"
	keepColumn = "_keep"
)

// around puts a query in the FROM of a SELECT of the items, which takes over its WITH, LIMIT and OFFSET.
func around(query *ast.Node, items []*ast.Node) *ast.Node {
	inner := query.Without(ast.With, ast.OrderBy, ast.Limit, ast.Offset)
	outer := ast.NewSelect(items, ast.NewTable(ast.New(ast.Subquery, "", inner), ast.NewIdent(innerAlias)))
	for _, kind := range []ast.Kind{ast.With, ast.Limit, ast.Offset} {
		if clause := query.Child(kind); clause != nil {
			outer = outer.WithClause(clause)
		}
	}
	return outer
}

// nest splits a SELECT in two. The inner one computes the columns, the keys of ORDER BY and the condition of a
// QUALIFY, which may be nil; the outer one filters, orders and limits.
func (p *pass) nest(n, qualify *ast.Node) *ast.Node {
	inner, outer := p.splitColumns(n, qualify)
	items, order := n.KidsOf(ast.Projections), n.Child(ast.OrderBy)
	if order != nil {
		order = order.MapKids(func(key *ast.Node) *ast.Node {
			at := position(items, key.Kids[0])
			if at < 0 || inner[at].Kind == ast.Star || outputName(inner[at]) == nil {
				at, inner = len(inner), append(inner, ast.NewAlias(p.keyValue(items, key.Kids[0]), numbered("_key", len(inner))))
			}
			return key.WithKid(0, ast.NewColumn(ast.NewIdent(innerAlias), outputName(inner[at])))
		})
	}
	distinct := n.Child(ast.Distinct)
	if qualify != nil {
		inner, n = append(inner, ast.NewAlias(qualify.Kids[0], ast.NewIdent(keepColumn))), n.Without(ast.Distinct)
	}
	query := around(n.WithClause(ast.New(ast.Projections, "", inner...)), outer)
	if order != nil {
		query = query.WithClause(order)
	}
	if qualify == nil {
		return query
	}
	if distinct != nil {
		query = query.WithClause(distinct)
	}
	return withCondition(query, ast.NewColumn(ast.NewIdent(keepColumn)))
}

// splitColumns names each column of a SELECT once for an inner query, and reads it back for the outer one.
func (p *pass) splitColumns(n, qualify *ast.Node) (inner, outer []*ast.Node) {
	items := n.KidsOf(ast.Projections)
	for i, item := range items {
		name, own := outputName(item), outputName(item)
		if item.Kind == ast.Star {
			if qualify == nil {
				return items, []*ast.Node{ast.New(ast.Star, "")}
			}
			name = numbered("_row", i)
			inner = append(inner, ast.NewAlias(p.wholeRow(n, item, qualify), name))
			all := ast.New(ast.Field, "", ast.New(ast.Paren, "", ast.NewColumn(name)), ast.New(ast.Star, ""))
			p.Settle(all)
			outer = append(outer, all)
			continue
		}
		if name == nil || slices.ContainsFunc(items[:i], func(earlier *ast.Node) bool { return sameName(outputName(earlier), name) }) {
			name = numbered("_col", i)
			item = ast.NewAlias(item.Unalias(), name)
		}
		column := ast.NewColumn(name)
		inner, outer = append(inner, item), append(outer, either(own != nil && own != name, ast.NewAlias(column, own), column))
	}
	return inner, outer
}

// wholeRow gives the columns of a star as one value, in an engine that has such values.
func (p *pass) wholeRow(n, star, cause *ast.Node) *ast.Node {
	var table *ast.Node
	if name := star.Child(ast.Name); name != nil {
		table = name.Last()
	} else if from := n.KidsOf(ast.From); len(from) == 1 {
		table = sourceName(from[0])
	}
	if table == nil || !p.has(rowValues) {
		p.refuse(cause, unknownColumns)
	}
	return ast.NewCall("coalesce", ast.New(ast.Star, "", ast.New(ast.Name, "", table))) // a bare name could be a column
}
