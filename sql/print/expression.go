package print

import (
	"strings"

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
		p.inline(n.Kids, "")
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

func (p *printer) cast(n *ast.Node, right dialect.Precedence) {
	value, typ := n.Kids[0], n.Kids[1]
	// Before [ or . the type would run on.
	if (n.Has(ast.Shorthand) || p.style.RewriteCasts) && p.Has(dialect.ColonCasts) && n.Text == "CAST" && len(n.Kids) == 2 &&
		right != dialect.Access && p.isAtom(value) && (typ.Text != "ARRAY" || len(typ.Kids) > 0 || right == dialect.None) {
		p.operand(value, dialect.None, dialect.Sign)
		p.write("::")
		p.node(typ)
		return
	}
	p.write(n.Text, "(")
	p.expr(value)
	p.write(" AS ")
	p.node(typ)
	p.spaced(n.Kids[2:])
	p.write(")")
}

// isAtom reports whether :: after the node applies to all of it.
func (p *printer) isAtom(n *ast.Node) bool {
	switch n.Kind {
	case ast.Interval, ast.Star, ast.Lambda, ast.Alias, ast.List, ast.TypedLiteral:
		return false
	case ast.Number:
		return n.Text[0] != '-'
	}
	return p.precedence(n) == dialect.None
}

func (p *printer) dataType(n *ast.Node) {
	params := n.Kids
	if n.Text == "" {
		p.node(params[0])
		params = params[1:]
	}
	if n.Text == "ARRAY" && len(params) > 0 && p.Has(dialect.SuffixTypes) {
		p.node(params[0])
		p.write("[")
		p.inline(params[1:], ", ")
		p.write("]")
		return
	}
	name, suffix := n.Text, ""
	if at := max(strings.Index(name, " WITH"), strings.Index(name, " UNSIGNED")); at > 0 {
		name, suffix = name[:at], name[at:]
	}
	opener, closer := "(", ")"
	if p.Has(dialect.AngleTypes) && (name == "ARRAY" || name == "STRUCT" || name == "MAP" || name == "RANGE") {
		opener, closer = "<", ">"
	}
	if p.write(name); len(params) > 0 || name == "STRUCT" && opener == "<" {
		p.write(opener)
		for i, param := range params {
			if i > 0 {
				p.write(", ")
			}
			if param.Kind == ast.ColumnDef && p.Has(dialect.ColonFields) {
				p.columnDef(param, ": ")
			} else {
				p.node(param)
			}
		}
		p.write(closer)
	}
	p.write(suffix)
}

func (p *printer) columnDef(n *ast.Node, separator string) {
	if p.node(n.Kids[0]); len(n.Kids) > 1 {
		if n.Kids[0].Kind != ast.Empty {
			p.write(separator)
		}
		p.node(n.Kids[1])
		p.spaced(n.Kids[2:])
	}
}
