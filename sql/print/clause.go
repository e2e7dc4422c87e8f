package print

import (
	"slices"

	"github.com/weftsql/weft/sql/ast"
)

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
		p.modifiedItems(n.Kids)
	}
}

// modifiedItems writes the items of a clause, and the words before and after them that take no commas.
func (p *printer) modifiedItems(items []*ast.Node) {
	if len(items) > 0 && items[0].Kind == ast.Modifier && items[0].Text == "DISTINCT" {
		p.spaced(items[:1])
		items = items[1:]
	}
	end := slices.IndexFunc(items, func(item *ast.Node) bool { return item.Kind == ast.Modifier || item.Has(ast.Outside) })
	if end < 0 {
		end = len(items)
	}
	if end > 0 {
		p.section("", items[:end])
	}
	for _, modifier := range items[end:] {
		p.line()
		p.node(modifier)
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
