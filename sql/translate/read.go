package translate

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/translate/internal/rules"
)

// read says aloud what a dialect leaves unsaid, and gives its own syntax the neutral shape.
func (p *pass) read(n *ast.Node) *ast.Node {
	if p.has(variantsAsText) {
		n = p.unquoteVariants(n)
	}
	switch n.Kind {
	case ast.Ordered:
		if isPlainKey(n) && !n.Has(ast.NullsFirst|ast.NullsLast) && p.defaultNulls(n) == ast.NullsFirst {
			return n.WithFlags(ast.NullsFirst)
		}
	case ast.Call:
		if n = n.WithFlags(n.Flags &^ ast.RespectNulls); p.has(wholeFrames) {
			return withFrame(n, "ROWS", "UNBOUNDED FOLLOWING")
		}
	case ast.Method:
		return readMethod(n)
	case ast.Parametric: // quantile(0.5)(x) is quantile(x, 0.5)
		call := n.Last().WithText(n.Kids[0].Text).At(n)
		return call.WithKids(slices.Insert(slices.Clone(call.Kids), len(call.Args()), n.Kids[0].Kids...)...)
	case ast.Path:
		return rules.Helper("path", n.MapKids(func(step *ast.Node) *ast.Node {
			return either(step.Kind == ast.Key, ast.NewString(step.Text), step)
		}).Kids...)
	case ast.Constructor:
		if values := n.Kids[1]; values.Kind == ast.Tuple && n.Kids[0].Text == "STRUCT" {
			return ast.NewCast(rules.Helper("row", values.Kids...), n.Kids[0])
		}
		return ast.NewCast(ast.New(ast.Array, "", n.Kids[1].Kids...), n.Kids[0])
	case ast.Select:
		return p.readSelect(n)
	case ast.SetOp:
		return p.readSetOp(n)
	case ast.With:
		return p.readWith(n)
	case ast.GroupBy:
		return readGroupBy(n)
	case ast.Limit:
		return n.MapKids(func(count *ast.Node) *ast.Node {
			return either(count.Kind == ast.Keyword, ast.New(ast.Null, ""), count)
		})
	case ast.From, ast.Joined:
		if p.has(aliasIsElement) {
			n = unnestPaths(n)
		}
		return n.MapKids(p.readJoin)
	case ast.Table:
		return p.readTable(n)
	case ast.PivotFor:
		if p.has(pivotKeepsQuotes) && n.Kids[1].Kind == ast.Tuple {
			return n.WithKid(1, n.Kids[1].MapKids(quotedPivotValue))
		}
	}
	return n
}

// withFrame gives FIRST_VALUE and its kin a frame, if their window is ordered and has none.
func withFrame(call *ast.Node, mode, end string) *ast.Node {
	spec := call.Child(ast.Over).Child(ast.WindowSpec)
	if spec.Child(ast.OrderBy) == nil || spec.Child(ast.Frame) != nil || !strings.HasSuffix(strings.ToUpper(call.Text), "_VALUE") {
		return call
	}
	frame := ast.New(ast.Frame, mode, ast.New(ast.Bound, "UNBOUNDED PRECEDING"), ast.New(ast.Bound, end))
	return call.WithKid(len(call.Kids)-1, ast.New(ast.Over, "", spec.WithKids(append(slices.Clip(spec.Kids), frame)...)))
}

func readMethod(n *ast.Node) *ast.Node {
	switch strings.ToLower(n.Kids[0].Dotted()) {
	case "safe":
		return rules.Helper("safe", n.Last())
	case "pg_catalog":
		return n.Last()
	}
	return n
}

func quotedPivotValue(value *ast.Node) *ast.Node {
	if value.Kind != ast.String {
		return value
	}
	return ast.NewAlias(value, ast.NewQuoted("'"+value.Text+"'"))
}

func (p *pass) readSelect(n *ast.Node) *ast.Node {
	n = p.inlineWithValues(n)
	for _, clause := range n.Kids {
		switch {
		case clause.Kind == ast.Modifier && (strings.HasPrefix(clause.Text, "SQL_") || clause.Text == "STRAIGHT_JOIN"),
			clause.Kind == ast.Clause && slices.Contains([]string{"CLUSTER", "DISTRIBUTE", "OPTION"}, firstWord(clause)):
			n = without(n, clause) // it tunes the work and not the rows
		case clause.Kind == ast.Modifier && clause.Text == "AS STRUCT":
			n = without(n, clause).WithClause(ast.New(ast.Projections, "", record(n.KidsOf(ast.Projections))))
		case clause.Kind == ast.Clause && clause.Text == "PREWHERE":
			n = withCondition(without(n, clause), clause.Last())
		case clause.Kind == ast.Clause && firstWord(clause) == "EXCLUDE":
			n = without(n, clause).WithClause(n.Child(ast.Projections).MapKids(excluding(clause)))
		case clause.Kind == ast.Windows: // it may have followed QUALIFY
			n = without(n, clause).WithClause(clause)
		case clause.Kind == ast.GroupBy && p.has(groupsByAlias):
			n = n.WithClause(groupedByAliases(clause, n.KidsOf(ast.Projections)))
		case clause.Kind == ast.From && len(clause.Kids) == 1 && len(clause.Kids[0].Kids) == 1 && strings.EqualFold(clause.Kids[0].Kids[0].Dotted(), "dual"):
			n = without(n, clause)
		}
	}
	return n
}

// groupedByAliases writes out the keys that are aliases, as DuckDB would prefer a column of that name.
func groupedByAliases(keys *ast.Node, items []*ast.Node) *ast.Node {
	return keys.MapKids(func(key *ast.Node) *ast.Node {
		if key.Kind == ast.Grouping || key.Kind == ast.Tuple {
			return groupedByAliases(key, items)
		}
		if at := position(items, key); at >= 0 && key.Kind == ast.Column && contains(items[at], isColumn) {
			return items[at].Unalias()
		}
		return key
	})
}

func firstWord(clause *ast.Node) string {
	word, _, _ := strings.Cut(clause.Kids[0].Text, " ")
	return word
}

// excluding applies an EXCLUDE that follows the whole SELECT list to one item of it.
func excluding(clause *ast.Node) func(*ast.Node) *ast.Node {
	exclude := ast.New(ast.Exclude, "")
	for n := range clause.All() {
		if n.Kind == ast.Column {
			exclude.Kids = append(exclude.Kids, n)
		}
	}
	return func(item *ast.Node) *ast.Node {
		if item.Kind == ast.Star {
			return item.WithKids(append(slices.Clip(item.Kids), exclude)...)
		}
		excluded := slices.ContainsFunc(exclude.Kids, func(column *ast.Node) bool { return sameName(column.Last(), outputName(item)) })
		return either(excluded, nil, item)
	}
}

// inlineWithValues puts each value of WITH 1 AS one in the places that name it.
func (p *pass) inlineWithValues(n *ast.Node) *ast.Node {
	for {
		value := n.Child(ast.With).Child(ast.Alias)
		if value == nil {
			return n
		}
		p.Repeat(value)
		if rest := without(n.Child(ast.With), value); len(rest.Kids) > 0 {
			n = n.WithClause(rest)
		} else {
			n = n.Without(ast.With)
		}
		n = n.WithClause(n.Child(ast.Projections).MapKids(func(item *ast.Node) *ast.Node {
			return either(sameName(bareName(item), value.AliasName()), value, item)
		}))
		n = ast.Rewrite(n, func(use *ast.Node) *ast.Node {
			return either(sameName(bareName(use), value.AliasName()), value.Unalias(), use)
		})
	}
}

func (p *pass) readSetOp(n *ast.Node) *ast.Node {
	text := strings.NewReplacer(" DISTINCT", "", "MINUS", "EXCEPT", "FULL OUTER ", "", "FULL ", "").Replace(n.Text)
	if !slices.Contains([]string{"UNION", "EXCEPT", "INTERSECT"}, strings.TrimSuffix(strings.TrimSuffix(text, " BY NAME"), " ALL")) {
		p.Refuse("")
	}
	return n.WithText(text)
}

func (p *pass) readWith(n *ast.Node) *ast.Node {
	if !p.dialect.Scoping.ImplicitRecursion {
		return n
	}
	for _, cte := range n.Kids {
		if cte.Kind != ast.CTE || !cte.Kids[1].Kids[0].Is(ast.SetOp) {
			continue
		}
		for inner := range cte.All() {
			if name := inner.Child(ast.Name); inner.Kind == ast.Table && name != nil && len(name.Kids) == 1 && sameName(name.Last(), cte.AliasName()) {
				return n.WithFlags(ast.Recursive)
			}
		}
	}
	return n
}

// readGroupBy writes GROUP BY a, b WITH ROLLUP as GROUP BY ROLLUP (a, b).
func readGroupBy(n *ast.Node) *ast.Node {
	switch last := n.Last(); {
	case last.Kind == ast.Modifier && last.Text != "WITH TOTALS":
		return n.WithKids(ast.New(ast.Grouping, strings.TrimPrefix(last.Text, "WITH "), n.Without(ast.Modifier).Kids...))
	case last.Has(ast.Outside): // the keys before GROUPING SETS only repeat those in it
		return n.WithKids(last.WithFlags(0))
	}
	return n
}
