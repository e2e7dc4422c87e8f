package print

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// spell writes a node without its own comments. The kinds are numbered in families, each of which has its function.
func (p *printer) spell(n *ast.Node, left, right dialect.Precedence) {
	switch kind := n.Kind; {
	case p.precedence(n) != dialect.None:
		p.operation(n, left, right)
	case kind <= ast.Key:
		p.name(n)
	case kind <= ast.Interval:
		p.literal(n)
	case kind == ast.Cast:
		p.cast(n, right)
	case n.IsQuery():
		p.query(n)
	case kind <= ast.Params:
		p.expression(n)
	case kind <= ast.Ordered:
		p.callPart(n)
	case kind == ast.Type:
		p.dataType(n)
	case kind == ast.ColumnDef:
		p.columnDef(n, " ")
	case kind <= ast.Grouping:
		p.clause(n)
	case kind <= ast.Match:
		p.source(n)
	case kind <= ast.List:
		p.syntax(n)
	default:
		p.statement(n)
	}
}

func (p *printer) syntax(n *ast.Node) {
	switch n.Kind {
	case ast.Group:
		p.bracketed("(", ")", func() { p.parts(n.Kids, true) })
	case ast.List:
		if len(n.Kids) == 0 || n.Kids[0].Kind != ast.MergeWhen {
			p.inline(n.Kids, ", ")
			return
		}
		p.bracketed("(", ")", func() { p.lines(n.Kids) })
	default:
		p.parts(n.Kids, false)
	}
}

// parts writes the parts of rare syntax, and breaks before each Keyword if asked to.
func (p *printer) parts(parts []*ast.Node, breaks bool) {
	for i, part := range parts {
		switch isKeyword := part.Kind == ast.Keyword; {
		case i == 0, isKeyword && (part.Text[0] == ',' || part.Text[0] == '%'):
		case isKeyword && breaks:
			p.line()
		default:
			p.write(" ")
		}
		p.expr(part)
	}
}

// lines writes each node on a line.
func (p *printer) lines(nodes []*ast.Node) {
	for i, n := range nodes {
		if i > 0 {
			p.line()
		}
		p.node(n)
	}
}
