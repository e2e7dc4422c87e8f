package translate

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
)

func (p *pass) writeJoin(n *ast.Node) *ast.Node {
	switch table := n.Kids[0]; {
	case n.HasWord("ASOF"), n.HasWord("POSITIONAL"), n.HasWord("FULL") && p.has(noFullJoin),
		(n.HasWord("SEMI") || n.HasWord("ANTI")) && !p.has(semiJoins):
		p.Refuse("")
	case !p.has(applyJoins):
	case n.Child(ast.Using) != nil, n.HasWord("NATURAL"):
		p.Refuse("the target has no USING; write the condition with ON")
	case table.Has(ast.Lateral):
		if on := n.KidsOf(ast.On); on != nil && on[0].Text != "TRUE" {
			p.Refuse("the target has no lateral join with a condition; move that into the subquery")
		}
		return n.WithText(either(n.HasWord("LEFT"), "OUTER APPLY", "CROSS APPLY")).WithKids(table.WithFlags(0))
	}
	return n
}

func (p *pass) writeTable(n *ast.Node) *ast.Node {
	n = withValueNames(n, "col", 0)
	switch source := n.Kids[0]; {
	case source.Kind == ast.String:
		p.refuse(source, "the target cannot read a file")
	case !source.IsQuery():
		return n
	case n.Child(ast.TableAlias) == nil:
		p.unnamed++
		return n.WithKids(slices.Insert(slices.Clone(n.Kids), 1, ast.New(ast.TableAlias, "", numbered("_q", p.unnamed-1)))...)
	}
	if values := valuesOf(n); values != nil {
		n = n.WithKid(0, ast.New(ast.Subquery, "", either(p.has(noValuesTable), unionOf(values.Kids), values)))
	}
	if alias := n.Child(ast.TableAlias); len(alias.Kids) > 1 && p.has(noAliasColumns) {
		return n.WithKids(p.withColumnNames(n.Kids[0], alias), alias.WithKids(alias.Kids[0]))
	}
	return n
}

// unionOf writes the rows of VALUES as a UNION ALL.
func unionOf(rows []*ast.Node) *ast.Node {
	union := ast.NewSelect(rows[0].Items(), nil)
	for _, row := range rows[1:] {
		union = ast.New(ast.SetOp, "UNION ALL", union, ast.NewSelect(row.Items(), nil))
	}
	return union
}

// withColumnNames gives the columns of a query the names that an alias lists.
func (p *pass) withColumnNames(query, alias *ast.Node) *ast.Node {
	if query.Kind != ast.Select {
		at := slices.IndexFunc(query.Kids, (*ast.Node).IsQuery)
		if at < 0 || query.Child(ast.OrderBy) != nil {
			p.Refuse("the target's aliases cannot name columns; name them in the query")
		}
		return query.WithKid(at, p.withColumnNames(query.Kids[at], alias))
	}
	query = p.writeAliases(p.expandStars(query, p.current))
	items := slices.Clone(query.KidsOf(ast.Projections))
	if order := query.Child(ast.OrderBy); order != nil {
		query = query.WithClause(order.MapKids(func(key *ast.Node) *ast.Node { return key.WithKid(0, p.keyValue(items, key.Kids[0])) }))
	}
	for i, name := range alias.Kids[1:min(len(alias.Kids), len(items)+1)] {
		items[i] = ast.NewAlias(items[i].Unalias(), name)
	}
	return query.WithClause(ast.New(ast.Projections, "", items...))
}
