package print

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

func (p *printer) expression(n *ast.Node) {
	switch n.Kind {
	case ast.Paren:
		p.bracketed("(", ")", func() { p.node(n.Kids[0]) })
	case ast.Tuple:
		if len(n.Kids) == 1 && n.Kids[0].Kind != ast.ColumnDef && p.Has(dialect.SingleTuples) {
			p.enclosed("(", ",)", n.Kids)
		} else {
			p.enclosed("(", ")", n.Kids)
		}
	case ast.Quantified:
		p.write(n.Text, " ")
		p.expr(n.Kids[0])
	case ast.Exists:
		p.write("EXISTS ")
		p.expr(n.Kids[0])
	case ast.Case:
		p.caseExpr(n)
	case ast.When:
		p.write("WHEN ")
		p.inline(n.Kids, " THEN ")
	case ast.Else:
		p.write("ELSE ")
		p.expr(n.Kids[0])
	case ast.Index, ast.Field, ast.Path:
		p.access(n)
	case ast.Slice:
		p.slice(n)
	case ast.Lambda:
		p.lambda(n, (*printer).expr)
	case ast.Params:
		p.inline(n.Kids, ", ")
	default:
		p.collection(n)
	}
}

func (p *printer) collection(n *ast.Node) {
	switch n.Kind {
	case ast.Array:
		if !p.Has(dialect.BareArrays) || n.Has(ast.Spelled) {
			p.write("ARRAY")
		}
		p.enclosed("[", "]", n.Kids)
	case ast.Struct:
		p.enclosed("{", "}", n.Kids)
	case ast.Map:
		p.enclosed("MAP {", "}", n.Kids)
	case ast.Pair:
		p.inline(n.Kids, ": ")
	case ast.Constructor:
		if p.node(n.Kids[0]); n.Last().Kind == ast.Array {
			p.enclosed("[", "]", n.Last().Kids)
		} else {
			p.node(n.Last())
		}
	case ast.Comprehension:
		for i, word := range []string{"[", " FOR ", " IN ", " IF "}[:len(n.Kids)] {
			p.write(word)
			p.expr(n.Kids[i])
		}
		p.write("]")
	}
}

func (p *printer) caseExpr(n *ast.Node) {
	p.write("CASE")
	branches := n.Kids
	if branches[0].Kind != ast.When {
		p.write(" ")
		p.expr(branches[0])
		branches = branches[1:]
	}
	p.indented(p.style.Indent, " ", func() { p.lines(branches) })
	p.line()
	p.write("END")
}

func (p *printer) access(n *ast.Node) {
	p.operand(n.Kids[0], dialect.None, dialect.Access)
	switch n.Kind {
	case ast.Index:
		p.write("[")
		p.inline(n.Kids[1:], ", ")
		p.write("]")
	case ast.Field:
		p.write(".")
		p.node(n.Kids[1])
	default:
		p.write(":")
		for i, step := range n.Kids[1:] {
			if step.Kind != ast.Key && step.Kind != ast.MacroIdent && step.Kind != ast.MacroVar {
				p.write("[")
				p.expr(step)
				p.write("]")
				continue
			}
			if i > 0 {
				p.write(".")
			}
			p.node(step)
		}
	}
}

func (p *printer) slice(n *ast.Node) {
	for i, bound := range n.Kids {
		if i == 2 && n.Kids[1].Kind == ast.Empty {
			p.write(" ") // or the two colons would be a cast
		}
		if i > 0 {
			p.write(":")
		}
		p.expr(bound)
	}
}

func (p *printer) lambda(n *ast.Node, body func(*printer, *ast.Node)) {
	switch params := n.Kids[0]; {
	case n.Text != "" && p.Has(dialect.LambdaKeyword):
		p.write("LAMBDA ")
		p.node(params)
		p.write(": ")
	case len(params.Kids) == 1 && params.Kids[0].Kind != ast.ColumnDef:
		p.node(params)
		p.write(" -> ")
	default:
		p.names(params.Kids)
		p.write(" -> ")
	}
	body(p, n.Kids[1])
}
