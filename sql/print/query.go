package print

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

func isWith(n *ast.Node) bool {
	return n.Kind == ast.With || n.Kind == ast.MacroClause && n.Text == "WITH"
}

func (p *printer) query(n *ast.Node) {
	kids := n.Kids
	if last := n.Last(); last.Kind == ast.Clause && last.Text == "WITH FUNCTION" {
		p.node(last)
		p.line()
		kids = kids[:len(kids)-1]
	}
	if at := slices.IndexFunc(kids[:min(2, len(kids))], isWith); at >= 0 {
		p.node(kids[at])
		p.line()
		kids = slices.Concat(kids[:at], kids[at+1:])
	}
	body := 1
	switch n.Kind {
	case ast.Select:
		p.selectQuery(n, kids)
		return
	case ast.Subquery:
		p.bracketed("(", ")", func() { p.node(kids[0]) })
	case ast.SetOp:
		p.setOperand(kids[0], setLevel(n))
		p.line()
		p.write(n.Text)
		p.line()
		p.setOperand(kids[1], setLevel(n)+1)
		body = 2
	case ast.Values:
		if body = slices.IndexFunc(kids, (*ast.Node).IsClause); body < 0 {
			body = len(kids)
		}
		p.write("VALUES")
		p.indented(p.style.Pad, " ", func() { p.each(kids[:body], (*printer).valuesRow) })
	case ast.PivotStmt:
		p.write(n.Text, " ")
		p.sources(kids[0].Kids)
	case ast.Pipe:
		p.node(kids[0])
		for _, operator := range kids[1:] {
			p.line()
			p.write("|> ")
			p.node(operator)
		}
		return
	}
	p.clauses(n, kids[body:], nil)
}

func (p *printer) valuesRow(row *ast.Node) {
	if row.Kind != ast.Tuple {
		p.node(row)
		return
	}
	if p.Has(dialect.ValuesRows) {
		p.write("ROW")
	}
	p.set(row)
}

func setLevel(n *ast.Node) int {
	if n.HasWord("INTERSECT") {
		return 2
	}
	return 1
}

// setOperand writes a side of a set operation, in parentheses if it binds less tightly than level or has clauses that
// would be taken for those of the whole.
func (p *printer) setOperand(n *ast.Node, level int) {
	local := n.Kind == ast.Select && p.Has(dialect.LocalOrder)
	ownsClauses := n.IsQuery() && slices.ContainsFunc(n.Kids, func(kid *ast.Node) bool {
		return isWith(kid) || !local && (kid.Kind == ast.OrderBy || kid.Kind == ast.Offset || kid.Kind == ast.Limit && p.top(n) == nil)
	})
	if ownsClauses || n.Kind == ast.Pipe || n.Kind == ast.SetOp && setLevel(n) < level {
		p.parenthesize(n)
	} else {
		p.node(n)
	}
}

// top gives the Limit of a query that is to be written as TOP, or nil.
func (p *printer) top(n *ast.Node) *ast.Node {
	if p.Limit != dialect.Top || n.Kind != ast.Select || n.Child(ast.Offset) != nil {
		return nil
	}
	return n.Child(ast.Limit)
}

func (p *printer) selectQuery(n *ast.Node, clauses []*ast.Node) {
	p.write("SELECT")
	at := slices.IndexFunc(clauses, func(clause *ast.Node) bool { return clause.Kind == ast.Projections })
	p.spaced(clauses[:max(at, 0)])
	top := p.top(n)
	if top != nil {
		p.withComments(top, func() {
			if p.write(" TOP "); top.Kids[0].Kind == ast.Number || top.Kids[0].Kind == ast.Subquery {
				p.node(top.Kids[0])
			} else {
				p.parenthesize(top.Kids[0])
			}
			p.limitOptions(top, " PERCENT", "")
		})
	}
	if at >= 0 && len(clauses[at].Kids) > 0 {
		p.indented(p.style.Pad, " ", func() { p.node(clauses[at]) })
	}
	p.clauses(n, clauses[at+1:], top)
}

// clauses writes each on a line, but for one that has been written.
func (p *printer) clauses(query *ast.Node, clauses []*ast.Node, written *ast.Node) {
	limited := false
	for _, clause := range clauses {
		switch {
		case clause == written:
		case clause.Kind == ast.Limit, clause.Kind == ast.Offset:
			if !limited {
				p.limitAndOffset(query)
			}
			limited = true
		default:
			p.line()
			p.spellClause(clause)
		}
	}
}

// spellClause writes a clause of a query, which is broken even if it would fit.
func (p *printer) spellClause(n *ast.Node) {
	p.withComments(n, func() { p.spell(n, dialect.None, dialect.None) })
}

func (p *printer) limitAndOffset(query *ast.Node) {
	limit, offset := query.Child(ast.Limit), query.Child(ast.Offset)
	fetch := p.Limit == dialect.Top || limit != nil &&
		(limit.Has(ast.WithTies) && !p.Has(dialect.LimitWithTies) || limit.Has(ast.Percent) && !p.Has(dialect.LimitPercent))
	if p.Limit == dialect.Top && offset == nil {
		offset = ast.New(ast.Offset, "", ast.NewInt(0))
	}
	order := [...]*ast.Node{limit, offset}
	if fetch || p.Limit == dialect.OffsetLimit {
		order = [...]*ast.Node{offset, limit}
	}
	for _, clause := range order {
		if clause == nil {
			continue
		}
		p.line()
		p.withComments(clause, func() {
			switch {
			case fetch && clause == limit:
				p.write("FETCH FIRST ")
				p.expr(limit.Kids[0])
				p.limitOptions(limit, " PERCENT", " ROWS")
			case fetch:
				p.clause(clause)
				p.write(" ROWS")
			default:
				p.clause(clause)
			}
		})
	}
}

func (p *printer) limitOptions(limit *ast.Node, percent, rows string) {
	if limit.Has(ast.Percent) {
		p.write(percent)
	}
	if p.write(rows); limit.Has(ast.WithTies) {
		p.write(" WITH TIES")
	} else if rows != "" {
		p.write(" ONLY")
	}
}
