package print

import (
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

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
	if n.Text == "ARRAY" && len(params) > 0 && p.Has(dialect.SuffixTypes) && isElement(params) {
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

// isElement reports whether the parameters of an ARRAY are a type and perhaps a size.
func isElement(params []*ast.Node) bool {
	return (params[0].Kind == ast.Type || params[0].IsMacro()) && (len(params) == 1 || len(params) == 2 && params[1].Kind == ast.Number)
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
