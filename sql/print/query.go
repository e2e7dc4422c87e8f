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
		(limit.Has(ast.WithTies) && !p.Has(dialect.LimitWithTies) || limit.Has(ast.Percent) && !p.Has(dialect.PivotStatements))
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

// section writes a keyword and, further in, its items.
func (p *printer) section(keyword string, items []*ast.Node) {
	p.write(keyword)
	p.indented(p.style.Pad, " ", func() { p.items(items) })
}

func clauseKeyword(kind ast.Kind) string {
	switch kind {
	case ast.Where:
		return "WHERE"
	case ast.Having:
		return "HAVING"
	case ast.Qualify:
		return "QUALIFY"
	case ast.Windows:
		return "WINDOW"
	case ast.GroupBy:
		return "GROUP BY"
	case ast.OrderBy:
		return "ORDER BY"
	case ast.Limit:
		return "LIMIT"
	case ast.Offset:
		return "OFFSET"
	case ast.With:
		return "WITH"
	}
	return ""
}

func (p *printer) clause(n *ast.Node) {
	switch n.Kind {
	case ast.Hint, ast.Modifier:
		p.write(n.Text)
	case ast.Distinct:
		if p.write("DISTINCT"); len(n.Kids) > 0 {
			p.write(" ON ")
			p.names(n.Kids)
		}
	case ast.Projections:
		p.items(n.Kids)
	case ast.Into:
		if p.write("INTO "); n.Text != "" {
			p.write(n.Text, " ")
		}
		p.inline(n.Kids, ", ")
	case ast.From:
		p.write("FROM ")
		p.sources(n.Kids)
	case ast.Clause:
		p.parts(n.Kids, false)
	case ast.CTE:
		p.cte(n)
	case ast.WindowDef:
		p.inline(n.Kids, " AS ")
	case ast.Grouping:
		p.enclosed(n.Text+" (", ")", n.Kids)
	default:
		p.write(clauseKeyword(n.Kind))
		p.clauseBody(n)
	}
}

// clauseBody writes what follows a clause's keywords, or the macro that stands for them.
func (p *printer) clauseBody(n *ast.Node) {
	switch n.Kind {
	case ast.With:
		p.ctes(n)
	case ast.Limit, ast.Offset:
		p.write(" ")
		p.inline(n.Kids, ", ")
		p.limitOptions(n, "%", "")
	case ast.Where, ast.Having, ast.Qualify:
		p.indented(p.style.Pad, " ", func() { p.condition(n.Kids[0]) })
	default:
		end := slices.IndexFunc(n.Kids, func(kid *ast.Node) bool { return kid.Kind == ast.Modifier || kid.Has(ast.Outside) })
		if end < 0 {
			end = len(n.Kids)
		}
		if end > 0 {
			p.section("", n.Kids[:end])
		}
		for _, modifier := range n.Kids[end:] {
			p.line()
			p.node(modifier)
		}
	}
}

// condition gives each term of an AND or an OR a line.
func (p *printer) condition(n *ast.Node) {
	if n.Kind == ast.Binary && (n.Text == "AND" || n.Text == "OR") {
		p.spellClause(n)
	} else {
		p.expr(n)
	}
}

func (p *printer) ctes(with *ast.Node) {
	if with.Has(ast.Recursive) {
		p.write(" RECURSIVE")
	}
	for i, cte := range with.Kids {
		switch {
		case i > 0:
			p.comma()
		case cte.Comments != nil && len(cte.Comments.Before) > 0:
			p.line()
		default:
			p.write(" ")
		}
		p.node(cte)
	}
}

func (p *printer) cte(n *ast.Node) {
	p.node(n.Kids[0])
	suffixes := n.Kids[2:]
	if len(suffixes) > 0 && suffixes[0].Text == "USING KEY" {
		p.spaced(suffixes[:1])
		suffixes = suffixes[1:]
	}
	if p.write(" AS "); n.Text != "" {
		p.write(n.Text, " ")
	}
	p.expr(n.Kids[1])
	p.spaced(suffixes)
}
