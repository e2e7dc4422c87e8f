package translate

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/scope"
)

// writeSelect rewords the clauses that the target lacks.
func (p *pass) writeSelect(n *ast.Node) *ast.Node {
	if cause := p.needsColumns(n); cause != nil {
		n = p.expandStars(n, cause)
	}
	n = p.writeAliases(p.writeOrderByAll(n))
	if !p.has(selectUnnest) {
		n = p.unnestInFrom(n)
	}
	if p.has(noFullJoin) {
		n = fullJoinAsLeftJoins(n)
	}
	if !p.has(semiJoins) {
		n = p.semiJoinsAsExists(n)
	}
	if p.lacksDistinctOn(n) {
		n = p.distinctOnAsQualify(n)
	}
	if condition := n.Child(ast.Qualify); condition != nil && !p.has(qualify) {
		n = p.nest(n.Without(ast.Qualify), condition)
	}
	return p.writeLimit(p.writeQueryOrder(n))
}

// writeAliases replaces the uses of aliases, which few engines allow where DuckDB does, by what they name.
func (p *pass) writeAliases(n *ast.Node) *ast.Node {
	items := slices.Clone(n.KidsOf(ast.Projections))
	for i, item := range items {
		items[i] = p.inlineAliases(item, items[:i], false)
	}
	return n.MapKids(func(clause *ast.Node) *ast.Node {
		switch clause.Kind {
		case ast.Projections:
			return clause.WithKids(items...)
		case ast.Where, ast.Having, ast.Qualify:
			return p.inlineAliases(clause, items, clause.Kind == ast.Having)
		case ast.GroupBy:
			return p.groupKeys(clause, items)
		case ast.OrderBy:
			return clause.MapKids(func(key *ast.Node) *ast.Node {
				if key.Kind != ast.Ordered || position(items, key.Kids[0]) >= 0 {
					return key
				}
				return p.inlineAliases(key, items, true)
			})
		}
		return clause
	})
}

// inlineAliases replaces each name of one of the items. A column of that name wins, unless aliases come first.
func (p *pass) inlineAliases(n *ast.Node, items []*ast.Node, aliasesFirst bool) *ast.Node {
	if !slices.ContainsFunc(items, func(item *ast.Node) bool { return item.Kind == ast.Alias }) {
		return n
	}
	var inline func(n *ast.Node, first bool) *ast.Node
	inline = func(n *ast.Node, first bool) *ast.Node {
		if name := bareName(n); name != nil {
			at := slices.IndexFunc(items, func(item *ast.Node) bool { return item.Kind == ast.Alias && sameName(item.AliasName(), name) })
			if at < 0 || !p.meansAlias(n, first) {
				return n
			}
			p.Repeat(items[at])
			return items[at].Unalias()
		}
		if n.IsQuery() || n.Kind == ast.Lambda {
			return n
		}
		return n.MapKids(func(kid *ast.Node) *ast.Node { return inline(kid, first && !p.isAggregate(n)) })
	}
	inlined := inline(n, aliasesFirst)
	if n.Kind == ast.Column && inlined != n && !aliasesFirst {
		return ast.NewAlias(inlined, n.Last())
	}
	return inlined
}

func (p *pass) meansAlias(column *ast.Node, aliasesFirst bool) bool {
	ref := p.types.Ref(column)
	if ref == nil || len(ref.Targets) == 0 {
		return false
	}
	for _, target := range ref.Targets {
		if alias := target.Expr; alias != nil {
			readsNamesake := slices.ContainsFunc(alias.Refs, func(r scope.Ref) bool { return r.Name == ref.Name })
			return either(aliasesFirst, !readsNamesake || alias.Has(scope.Aggregates), target == ref.Targets[0] && !readsNamesake)
		}
	}
	return false
}

func (p *pass) isAggregate(n *ast.Node) bool {
	return n.Kind == ast.Call && n.Child(ast.Over) == nil && p.source.Function(n.Text).Is(dialect.Aggregate)
}

// groupKeys lists what GROUP BY ALL stands for, and writes a key that is an alias as the target can take it.
func (p *pass) groupKeys(group *ast.Node, items []*ast.Node) *ast.Node {
	if len(group.Kids) > 0 && group.Kids[0].Kind == ast.Keyword {
		if slices.ContainsFunc(items, isStar) {
			p.refuse(group, "the columns are not known; list them")
		}
		var keys []*ast.Node
		for i, item := range items {
			folds := contains(item, func(n *ast.Node) bool { return p.isAggregate(n) || n.Kind == ast.Over })
			if !folds && contains(item, isColumn) {
				keys = append(keys, ast.NewInt(i+1))
			}
		}
		if group = group.WithKids(keys...); keys == nil {
			return nil
		}
	}
	return group.MapKids(func(key *ast.Node) *ast.Node {
		inlined := p.inlineAliases(key, items, false).Unalias()
		switch at := position(items, key); {
		case key.Kind == ast.Number && p.has(noOrdinals):
			return p.keyValue(items, key)
		case key.Kind == ast.Column && inlined != key && at >= 0 && !p.has(noOrdinals) && !slices.ContainsFunc(items[:at], isStar):
			return ast.NewInt(at + 1)
		}
		return inlined
	})
}

func (p *pass) writeGroupBy(n *ast.Node) *ast.Node {
	if sets := n.Child(ast.Grouping); sets != nil && p.has(noGroupingSets) && (len(n.Kids) > 1 || sets.Text != "ROLLUP") {
		p.refuse(sets, "the target has only a ROLLUP of all the keys")
	}
	return n
}

// lacksDistinctOn reports whether a SELECT has a DISTINCT ON that the target cannot take. PostgreSQL demands that its
// keys lead the ORDER BY.
func (p *pass) lacksDistinctOn(n *ast.Node) bool {
	keys, order := n.KidsOf(ast.Distinct), n.KidsOf(ast.OrderBy)
	isOther := func(ordered *ast.Node) bool {
		return !slices.ContainsFunc(keys, func(key *ast.Node) bool { return ast.Equal(key, ordered.Kids[0]) })
	}
	return len(keys) > 0 && (!p.has(distinctOn) || n.Child(ast.Qualify) != nil || slices.ContainsFunc(order[:min(len(keys), len(order))], isOther))
}

func (p *pass) distinctOnAsQualify(n *ast.Node) *ast.Node {
	distinct, items := n.Child(ast.Distinct), n.KidsOf(ast.Projections)
	if n.Child(ast.Qualify) != nil {
		p.refuse(distinct, "it stands beside QUALIFY; move one of them to a subquery")
	}
	keys := distinct.MapKids(func(key *ast.Node) *ast.Node { return p.keyValue(items, key) }).Kids
	order := ast.New(ast.OrderBy, "", p.inEngineOrder(ast.New(ast.Ordered, "", keys[0])))
	if own := n.Child(ast.OrderBy); own != nil {
		order = own.MapKids(func(key *ast.Node) *ast.Node { return key.WithKid(0, p.keyValue(items, key.Kids[0])) })
	}
	window := ast.New(ast.Over, "", ast.New(ast.WindowSpec, "", ast.New(ast.PartitionBy, "", keys...), order))
	first := ast.NewBinary(ast.NewCall("row_number", window), "=", ast.NewInt(1))
	return n.Without(ast.Distinct).WithClause(ast.New(ast.Qualify, "", first).At(distinct))
}
