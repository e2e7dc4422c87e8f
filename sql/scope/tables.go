package scope

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// Tables lists the Name nodes of a query, statement or expression that stand for real tables and not for CTEs, in the
// order of the text. Each is the first child of a Table, or a child of a Command.
func Tables(n *ast.Node, d *dialect.Dialect) []*ast.Node {
	return appendTables(nil, n, visibleCTEs{}, d)
}

func appendTables(names []*ast.Node, n *ast.Node, ctes visibleCTEs, d *dialect.Dialect) []*ast.Node {
	for _, kid := range n.Kids {
		switch {
		case len(kid.Kids) == 0, kid.Kind == ast.Column:
		case kid.Kind == ast.Name:
			if (n.Kind == ast.Table || n.Kind == ast.Command) && ctes.find(kid, d) == nil {
				names = append(names, kid)
			}
		case kid.Kind == ast.With:
			ctes = ctes.with(kid, d)
			for i, item := range kid.Kids {
				names = appendTables(names, item, visibleCTEs{ctes.clause, i}, d)
			}
		default:
			names = appendTables(names, kid, ctes, d)
		}
	}
	return names
}

// visibleCTEs are the CTEs seen from one place: from the body of the CTE at a position of a WITH clause or, past the
// last, from the query itself.
type visibleCTEs struct {
	clause   *withClause
	position int
}

type withClause struct {
	outer     visibleCTEs
	recursive bool
	ctes      []cte
	names     []string
	index     index
}

type cte struct {
	node  *ast.Node
	sees  visibleCTEs
	outer *frame
	query *Query // set when it is first read
	busy  bool   // it is being resolved
}

// with adds a WITH clause, as its query sees it.
func (v visibleCTEs) with(n *ast.Node, d *dialect.Dialect) visibleCTEs {
	size := len(n.Kids)
	clause := &withClause{outer: v, recursive: n.Has(ast.Recursive), ctes: make([]cte, size), names: make([]string, size)}
	for i, item := range n.Kids {
		clause.ctes[i] = cte{node: item, sees: visibleCTEs{clause, i}}
		if name := item.AliasName(); item.Kind == ast.CTE && name != nil {
			clause.names[i] = d.NameOf(name)
		}
	}
	return visibleCTEs{clause, size}
}

// references names each CTE, as an argument of a table function would.
func (v visibleCTEs) references() (names []*ast.Node) {
	for ; v.clause != nil; v = v.clause.outer {
		for _, c := range v.clause.ctes[:v.position] {
			if name := c.node.AliasName(); c.node.Kind == ast.CTE && name != nil {
				names = append(names, ast.NewColumn(name))
			}
		}
	}
	return names
}

// find gives the CTE that a dotted name stands for, or nil.
func (v visibleCTEs) find(dotted *ast.Node, d *dialect.Dialect) *cte {
	if v.clause == nil || len(dotted.Kids) != 1 {
		return nil
	}
	name := d.NameOf(dotted.Kids[0])
	for ; v.clause != nil; v = v.clause.outer {
		for at := range v.clause.index.find(v.clause.names, name) {
			found := &v.clause.ctes[at]
			switch {
			case v.clause.names[at] != name || found.node.Kind != ast.CTE:
			case at < v.position, at > v.position && v.clause.recursive:
				return found
			case at == v.position && (v.clause.recursive || d.Scoping.ImplicitRecursion) && found.recursesAt(dotted):
				return found
			}
		}
	}
	return nil
}

func (c *cte) body() *ast.Node { return c.node.Kids[1] }

// recursesAt reports whether the CTE is a set operation that has the node outside its first operand. Elsewhere its
// own name means a table.
func (c *cte) recursesAt(n *ast.Node) bool {
	anchor := unwrap(c.body())
	for anchor.Kind == ast.SetOp {
		anchor = unwrap(operands(anchor)[0])
	}
	if unwrap(c.body()).Kind != ast.SetOp {
		return false
	}
	for inner := range anchor.All() {
		if inner == n {
			return false
		}
	}
	return true
}

// operands gives the children of a query that are no clauses.
func operands(n *ast.Node) []*ast.Node {
	start, end := 0, len(n.Kids)
	for start < end && n.Kids[start].IsClause() {
		start++
	}
	for start < end && n.Kids[end-1].IsClause() {
		end--
	}
	return n.Kids[start:end]
}

// unwrap strips the parentheses around a query. Clauses outside them become the query's own: in
// (SELECT a FROM t) ORDER BY b, engines find b in t.
func unwrap(n *ast.Node) *ast.Node {
	for n.Kind == ast.Subquery {
		inner := operands(n)[0]
		if len(n.Kids) > 1 {
			var kids []*ast.Node
			for _, kid := range n.Kids {
				if kid == inner {
					kids = append(kids, inner.Kids...)
				} else {
					kids = append(kids, kid)
				}
			}
			inner = inner.WithKids(kids...)
		}
		n = inner
	}
	return n
}
