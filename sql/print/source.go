package print

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// sources writes a table and its joins.
func (p *printer) sources(sources []*ast.Node) {
	for i, n := range sources {
		switch {
		case i == 0:
			p.node(n)
		case n.Kind == ast.Join && n.Text == ",":
			p.margin += p.style.Pad
			p.comma()
			p.node(n)
			p.margin -= p.style.Pad
		default:
			p.line()
			p.node(n)
		}
	}
}

func (p *printer) source(n *ast.Node) {
	switch n.Kind {
	case ast.Table:
		p.table(n)
	case ast.TableAlias:
		if p.node(n.Kids[0]); len(n.Kids) > 1 {
			p.names(n.Kids[1:])
		}
	case ast.Joined:
		p.bracketed("(", ")", func() { p.sources(n.Kids) })
	case ast.Join:
		if n.Text != "," {
			p.write(n.Text, " ")
		}
		p.joinBody(n)
	case ast.On:
		p.write("ON ")
		p.condition(n.Kids[0])
	case ast.Using:
		p.write("USING ")
		p.names(n.Kids)
	case ast.ArrayJoin:
		p.section(n.Text, n.Kids)
	case ast.Pivot:
		p.pivot(n)
	case ast.PivotFor:
		p.operand(n.Kids[0], dialect.Like, dialect.Like)
		if p.write(" IN "); n.Kids[1].Kind == ast.Tuple {
			p.set(n.Kids[1])
		} else {
			p.expr(n.Kids[1])
		}
	case ast.Match:
		p.inline(n.Kids, " ")
	}
}

func (p *printer) table(n *ast.Node) {
	if n.Has(ast.Lateral) {
		p.write("LATERAL ")
	}
	if n.Has(ast.Only) {
		p.write("ONLY ")
	}
	p.expr(n.Kids[0])
	for _, suffix := range n.Kids[1:] {
		if p.write(" "); suffix.Kind == ast.TableAlias {
			p.write("AS ")
		}
		p.node(suffix)
	}
}

func (p *printer) joinBody(n *ast.Node) {
	table := n.Kids[0]
	if strings.HasPrefix(n.Text, "LATERAL VIEW") {
		p.lateralView(table)
		return
	}
	p.node(table)
	for _, kid := range n.Kids[1:] {
		p.margin += p.style.Pad
		p.line()
		p.spellClause(kid)
		p.margin -= p.style.Pad
	}
}

func (p *printer) lateralView(table *ast.Node) {
	p.node(table.Kids[0])
	alias := table.KidsOf(ast.TableAlias)
	if len(alias) > 0 && alias[0].Kind != ast.Empty {
		p.spaced(alias[:1])
	}
	if len(alias) > 1 {
		p.write(" AS ")
		p.inline(alias[1:], ", ")
	}
}

func (p *printer) pivot(n *ast.Node) {
	p.node(n.Kids[0])
	p.line()
	p.bracketed(n.Text+" (", ")", func() {
		p.node(n.Kids[1])
		p.line()
		p.write("FOR ")
		p.lines(n.Kids[2:])
	})
}
