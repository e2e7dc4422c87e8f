package translate

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/translate/internal/rules"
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

// unnestInFrom moves the UNNEST of a SELECT list to FROM.
func (p *pass) unnestInFrom(n *ast.Node) *ast.Node {
	var found *ast.Node
	name := ast.NewIdent("_element")
	var replace func(*ast.Node) *ast.Node
	replace = func(e *ast.Node) *ast.Node {
		switch {
		case e.IsQuery():
			return e
		case e.Kind != ast.Call || rules.Key(e) != "UNNEST":
			return e.MapKids(replace)
		case found != nil && !ast.Equal(found, e), n.Child(ast.GroupBy) != nil, contains(e, p.isAggregate),
			slices.ContainsFunc(n.KidsOf(ast.Projections), isStar):
			p.refuse(e, "the target cannot have it among these columns; move it to FROM")
		}
		found = e
		return ast.NewColumn(ast.NewIdent("_unnested"), name)
	}
	items := replace(n.Child(ast.Projections))
	if found == nil {
		return n
	}
	table := ast.New(ast.Table, "", found, ast.New(ast.TableAlias, "", ast.NewIdent("_unnested"), name)).At(found)
	if n.Child(ast.From) != nil {
		table = ast.New(ast.Join, "CROSS JOIN", table)
	}
	return n.WithClause(items).WithClause(ast.New(ast.From, "", append(slices.Clip(n.KidsOf(ast.From)), table)...))
}

func (p *pass) semiJoinsAsExists(n *ast.Node) *ast.Node {
	for _, join := range n.KidsOf(ast.From) {
		if join.Kind != ast.Join || !join.HasWord("SEMI") && !join.HasWord("ANTI") {
			continue
		}
		if join.Child(ast.On) == nil || slices.ContainsFunc(n.KidsOf(ast.From), keepsRight) {
			p.refuse(join, "write it with EXISTS")
		}
		exists := matchIn(join.Kids[0], join.KidsOf(ast.On)[0])
		n = withCondition(n.WithClause(without(n.Child(ast.From), join)), either(join.HasWord("ANTI"), negate(exists), exists))
	}
	return n
}

// matchIn makes EXISTS (SELECT 1 FROM table WHERE condition).
func matchIn(table, condition *ast.Node) *ast.Node {
	return ast.New(ast.Exists, "", ast.New(ast.Subquery, "", withCondition(ast.NewSelect([]*ast.Node{ast.NewInt(1)}, table), condition)))
}

// fullJoinAsLeftJoins rewords a FULL JOIN of the first two tables without knowing their columns. Both are joined to a
// table of sides: side 1 gives the rows of a left join, and side 2 the right table's rows that have no match.
func fullJoinAsLeftJoins(n *ast.Node) *ast.Node {
	from := n.KidsOf(ast.From)
	if len(from) < 2 || !from[1].HasWord("FULL") || from[1].Child(ast.On) == nil ||
		slices.ContainsFunc(from[2:], keepsRight) || slices.ContainsFunc(n.KidsOf(ast.Projections), isBareStar) {
		return n
	}
	left, right, on, name := from[0], from[1].Kids[0], from[1].KidsOf(ast.On)[0], ast.NewIdent("_side")
	side := func(number int, table *ast.Node) *ast.Node { // an empty table has no side
		return ast.NewSelect([]*ast.Node{ast.NewAlias(ast.NewInt(number), name)}, table).WithClause(ast.New(ast.Limit, "", ast.NewInt(1)))
	}
	isSide := func(number int) *ast.Node { return ast.NewBinary(ast.NewColumn(name), "=", ast.NewInt(number)) }
	sides := ast.New(ast.SetOp, "UNION ALL", side(1, left), side(2, right))
	n = n.WithClause(ast.New(ast.From, "", slices.Concat([]*ast.Node{
		ast.NewTable(ast.New(ast.Subquery, "", sides), ast.NewIdent("_sides")),
		ast.New(ast.Join, "LEFT JOIN", left, ast.New(ast.On, "", isSide(1))),
		ast.New(ast.Join, "LEFT JOIN", right, ast.New(ast.On, "", ast.Chain("OR", isSide(2), on))),
	}, from[2:])...))
	return withCondition(n, ast.Chain("OR", isSide(1), negate(matchIn(left, on))))
}

// keepsRight reports whether a join keeps the rows of its right side, and so undoes a filter on the left.
func keepsRight(join *ast.Node) bool { return join.HasWord("RIGHT") || join.HasWord("FULL") }

func isBareStar(item *ast.Node) bool { return isStar(item) && item.Child(ast.Name) == nil }
