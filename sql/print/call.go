package print

import (
	"strings"
	"unicode"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

func (p *printer) callPart(n *ast.Node) {
	switch n.Kind {
	case ast.Call:
		p.call(n)
	case ast.Niladic:
		p.write(n.Text)
	case ast.Method:
		p.operand(n.Kids[0], dialect.None, dialect.Access)
		p.write(".")
		p.node(n.Kids[1])
	case ast.Parametric:
		p.inline(n.Kids, "")
	case ast.NamedArg:
		p.inline(n.Kids, " "+n.Text+" ")
	case ast.KeywordArg:
		if p.write(n.Text); len(n.Kids) > 0 {
			p.write(" ")
			p.expr(n.Kids[0])
		}
	case ast.WithinGroup:
		p.enclosed("WITHIN GROUP (", ")", n.Kids)
	case ast.Filter:
		p.write("FILTER (WHERE ")
		p.expr(n.Kids[0])
		p.write(")")
	case ast.Ordered:
		p.ordered(n)
	default:
		p.window(n)
	}
}

func (p *printer) window(n *ast.Node) {
	switch n.Kind {
	case ast.Over:
		p.write("OVER ")
		p.node(n.Kids[0])
	case ast.WindowSpec:
		if len(n.Kids) == 0 {
			p.write("()")
		} else {
			p.bracketed("(", ")", func() { p.lines(n.Kids) })
		}
	case ast.PartitionBy:
		p.section("PARTITION BY", n.Kids)
	case ast.Frame:
		p.write(n.Text)
		rest := n.Kids
		if len(rest) > 1 && rest[1].Kind == ast.Bound {
			p.write(" BETWEEN ")
			p.node(rest[0])
			p.write(" AND")
			rest = rest[1:]
		}
		p.spaced(rest)
	case ast.Bound:
		if len(n.Kids) > 0 {
			p.expr(n.Kids[0])
			p.write(" ")
		}
		p.write(n.Text)
	}
}

func (p *printer) ordered(n *ast.Node) {
	if p.expr(n.Kids[0]); n.Text != "" {
		p.write(" ", n.Text)
	}
	if n.Has(ast.NullsFirst) {
		p.write(" NULLS FIRST")
	} else if n.Has(ast.NullsLast) {
		p.write(" NULLS LAST")
	}
	p.spaced(n.Kids[1:])
}

func (p *printer) call(n *ast.Node) {
	p.functionName(n)
	args := n.Args()
	inside := len(args)
	for inside < len(n.Kids) && isInside(n.Kids[inside]) {
		inside++
	}
	// A long window is broken before the arguments are.
	head := *n
	if head.Kids, head.Comments = n.Kids[:inside], nil; inside == 0 || p.flat || inside == len(n.Kids) || !p.fitsArguments(&head) {
		p.arguments(&head)
	}
	nulls := !p.Has(dialect.NullsInside)
	for _, kid := range n.Kids[inside:] {
		if nulls && kid.Kind == ast.Over {
			p.nullTreatment(n)
			nulls = false
		}
		p.write(" ")
		p.node(kid)
	}
	if nulls {
		p.nullTreatment(n)
	}
}

func (p *printer) fitsArguments(call *ast.Node) bool {
	return p.fits(call, func() { p.arguments(call) })
}

func isInside(modifier *ast.Node) bool {
	return modifier.Kind == ast.OrderBy || modifier.Kind == ast.Limit || modifier.Kind == ast.Syntax && !modifier.Has(ast.Outside)
}

// functionName leaves the case where it may count: a user's function is named as a table is.
func (p *printer) functionName(n *ast.Node) {
	switch style := p.style.FunctionCase; {
	case style == "", n.Has(ast.Quoted), !isASCII(n.Text), p.Has(dialect.CasedFunctions),
		p.Has(dialect.CasedTables) && !p.Function(n.Text).Known():
		p.word(n.Text, n.Has(ast.Quoted))
	case style == "lower":
		p.write(strings.ToLower(n.Text))
	default:
		p.write(strings.ToUpper(n.Text))
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c > unicode.MaxASCII })
}

// arguments writes the parentheses of a call that has no modifiers outside them.
func (p *printer) arguments(n *ast.Node) {
	if len(n.Kids) == 0 && !n.Has(ast.DistinctArgs|ast.IgnoreNulls|ast.RespectNulls) {
		p.write("()")
		return
	}
	p.bracketed("(", ")", func() {
		if n.Has(ast.DistinctArgs) {
			p.write("DISTINCT ")
		}
		args := n.Args()
		for i, arg := range args {
			if i > 0 && arg.Kind == ast.KeywordArg {
				p.write(" ")
			} else if i > 0 {
				p.comma()
			}
			p.argument(arg, n.Has(ast.BareQuery) || len(args) == 1 && arg.IsQuery() && strings.EqualFold(n.Text, "ARRAY"))
		}
		modifiers, nulls := n.Kids[len(args):], p.Has(dialect.NullsInside)
		if nulls && !p.Has(dialect.NullsAfterOrder) {
			p.nullTreatment(n)
			nulls = false
		}
		for i, modifier := range modifiers {
			if i+len(args) > 0 || n.Has(ast.IgnoreNulls|ast.RespectNulls) {
				p.line()
			}
			p.node(modifier)
		}
		if nulls {
			p.nullTreatment(n)
		}
	})
}

func (p *printer) argument(n *ast.Node, bareQuery bool) {
	switch {
	case bareQuery && n.Kind == ast.NamedArg:
		p.node(n.Kids[0])
		p.write(" ", n.Text, " ")
		p.node(n.Kids[1])
	case bareQuery:
		p.node(n)
	default:
		p.expr(n)
	}
}

func (p *printer) nullTreatment(call *ast.Node) {
	if call.Has(ast.IgnoreNulls) {
		p.write(" IGNORE NULLS")
	} else if call.Has(ast.RespectNulls) {
		p.write(" RESPECT NULLS")
	}
}
