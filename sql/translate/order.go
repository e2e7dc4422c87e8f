package translate

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/translate/internal/rules"
)

// defaultNulls gives the flag for where the engine puts NULL under a key that does not say.
func (e *engine) defaultNulls(key *ast.Node) ast.Flags {
	if descends := key.Text == "DESC"; e.nulls == nullsLowest && !descends || e.nulls == nullsHighest && descends {
		return ast.NullsFirst
	}
	return ast.NullsLast
}

// neutralNulls gives the flag for where a key of the neutral form puts NULL.
func neutralNulls(key *ast.Node) ast.Flags {
	return either(key.Has(ast.NullsFirst), ast.NullsFirst, ast.NullsLast)
}

// isPlainKey reports whether a key of ORDER BY is no macro, which may stand for several keys with directions of their own.
func isPlainKey(key *ast.Node) bool { return key.Kind == ast.Ordered && !key.Kids[0].IsMacro() }

// needsNullKey reports whether NULL must be sorted by a key of its own, as the engine cannot be told where it goes.
func (p *pass) needsNullKey(key *ast.Node) bool {
	return !p.has(nullsClause) && isPlainKey(key) && neutralNulls(key) != p.defaultNulls(key)
}

// withNullKeys adds the keys that sort NULL. Each tests the expression that value gives for a key.
func (p *pass) withNullKeys(order *ast.Node, value func(*ast.Node) *ast.Node) *ast.Node {
	var keys []*ast.Node
	for _, key := range order.Kids {
		if p.needsNullKey(key) {
			if tested := value(key.Kids[0]); !neverNull(tested) {
				p.Repeat(tested)
				isNull := choice(ast.New(ast.Postfix, "IS NULL", tested), ast.NewInt(1), ast.NewInt(0))
				keys = append(keys, p.inEngineOrder(ast.New(ast.Ordered, either(key.Has(ast.NullsFirst), "DESC", ""), isNull)))
			}
			key = p.inEngineOrder(key)
		}
		keys = append(keys, key)
	}
	return order.WithKids(keys...)
}

func (p *pass) inEngineOrder(key *ast.Node) *ast.Node { return key.WithFlags(p.defaultNulls(key)) }

func neverNull(n *ast.Node) bool {
	return n.Kind == ast.Number || n.Kind == ast.String ||
		n.Kind == ast.Call && slices.Contains([]string{"COUNT", "ROW_NUMBER", "RANK", "DENSE_RANK", "RANDOM"}, rules.Key(n))
}

// writeOrdered says where NULL goes only if that is not the engine's own way.
func (p *pass) writeOrdered(key *ast.Node) *ast.Node {
	if !isPlainKey(key) {
		return key
	}
	return key.WithFlags(either(neutralNulls(key) == p.defaultNulls(key), 0, neutralNulls(key)))
}

// writeQueryOrder sorts the NULLs of a query, whose keys may be positions or aliases.
func (p *pass) writeQueryOrder(query *ast.Node) *ast.Node {
	order := query.Child(ast.OrderBy)
	if order == nil || !slices.ContainsFunc(order.Kids, p.needsNullKey) {
		return query
	}
	switch {
	case query.Kind != ast.Select:
		query = p.selectFrom(query)
	case query.Child(ast.Distinct) != nil: // its keys must be among its columns
		query = p.nest(query, nil)
	}
	items := query.KidsOf(ast.Projections)
	return query.WithClause(p.withNullKeys(query.Child(ast.OrderBy), func(key *ast.Node) *ast.Node {
		return p.inlineAliases(p.keyValue(items, key), items, position(items, key) < 0)
	}))
}

// selectFrom moves the ORDER BY and LIMIT of a set operation to a SELECT around it.
func (p *pass) selectFrom(query *ast.Node) *ast.Node {
	items, outer := firstSelect(query).KidsOf(ast.Projections), around(query, []*ast.Node{ast.New(ast.Star, "")})
	if query.Child(ast.OrderBy) == nil {
		return outer
	}
	order := query.Child(ast.OrderBy).MapKids(func(key *ast.Node) *ast.Node {
		if at := position(items, key.Kids[0]); at >= 0 && outputName(items[at]) != nil {
			return key.WithKid(0, ast.NewColumn(outputName(items[at])))
		}
		return key
	})
	return outer.WithClause(order)
}

// writeOrderByAll lists the positions that ORDER BY ALL stands for.
func (p *pass) writeOrderByAll(query *ast.Node) *ast.Node {
	order := query.Child(ast.OrderBy)
	if order == nil || order.Kids[0].Kind != ast.Ordered || order.Kids[0].Kids[0].Kind != ast.Keyword {
		return query
	}
	if query.Kind == ast.Select {
		query = p.expandStars(query, order)
	}
	items := firstSelect(query).KidsOf(ast.Projections)
	if len(items) == 0 || slices.ContainsFunc(items, isStar) {
		p.refuse(order, "the columns are not known; list them")
	}
	keys := make([]*ast.Node, len(items))
	for i := range keys {
		keys[i] = order.Kids[0].WithKid(0, ast.NewInt(i+1))
	}
	return query.WithClause(order.WithKids(keys...))
}
