package print

import (
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// expr writes a node that stands as an expression.
func (p *printer) expr(n *ast.Node) { p.operand(n, dialect.None, dialect.None) }

// operand writes an expression between operators of these precedences, in parentheses if it would fall apart.
func (p *printer) operand(n *ast.Node, left, right dialect.Precedence) {
	if p.needsParens(n, left, right) {
		p.parenthesize(n)
	} else {
		p.between(n, left, right)
	}
}

func (p *printer) parenthesize(n *ast.Node) {
	if n.IsQuery() {
		p.bracketed("(", ")", func() { p.node(n) })
		return
	}
	p.write("(")
	p.node(n)
	p.write(")")
}

func (p *printer) needsParens(n *ast.Node, left, right dialect.Precedence) bool {
	if n.IsQuery() {
		return n.Kind != ast.Subquery || len(n.Kids) > 1
	}
	if left == dialect.None && right == dialect.None {
		return false
	}
	switch own := p.precedence(n); {
	case own == dialect.None:
		return n.Kind == ast.Lambda || n.Kind == ast.Number && right == dialect.Access && n.Text[0] == '-'
	case n.Kind == ast.Unary:
		return own < right
	case own.IsPredicate() && max(left, right) >= dialect.Is && !n.Has(ast.Chained):
		return true
	case n.Kind == ast.Postfix, n.Kind == ast.In:
		return own <= left
	default:
		return own <= left || p.RightSide(n.Text, own) < right
	}
}

// precedence gives that of a node's operator, or None.
func (p *printer) precedence(n *ast.Node) dialect.Precedence {
	switch n.Kind {
	case ast.Binary:
		return p.Infix(n.Text)
	case ast.In, ast.Between:
		return dialect.Like
	case ast.Ternary:
		return dialect.Conditional
	case ast.Unary:
		if own := p.Word(n.Text).Prefix; own != dialect.None {
			return own
		}
		if n.Text == "*" { // *COLUMNS(...)
			return dialect.Access
		}
		if p.Has(dialect.CustomOperators) && strings.ContainsAny(n.Text, "+-*/<>=~!@#%^&|?") {
			return dialect.Other
		}
		return dialect.Assign
	case ast.Postfix:
		if n.Text == "(+)" {
			return dialect.Access
		}
		return p.Infix(n.Text)
	}
	return dialect.None
}

func (p *printer) operation(n *ast.Node, left, right dialect.Precedence) {
	own := p.precedence(n)
	switch n.Kind {
	case ast.Binary:
		p.binary(n, own, left, right)
		return
	case ast.Unary:
		p.unary(n, own, right)
		return
	}
	p.operand(n.Kids[0], left, own)
	switch n.Kind {
	case ast.Postfix:
		p.write(" ", n.Text)
	case ast.In:
		if p.write(" ", n.Text, " "); n.Last().Kind == ast.Tuple {
			p.set(n.Last())
		} else {
			p.operand(n.Last(), dialect.Sign, right)
		}
	case ast.Between:
		p.write(" ", n.Text, " ")
		p.operand(n.Kids[1], dialect.Not, dialect.And)
		p.write(" AND ")
		p.operand(n.Kids[2], own, right)
	default:
		p.write(" ? ")
		p.expr(n.Kids[1])
		p.write(" : ")
		p.operand(n.Kids[2], dialect.Assign, right)
	}
}

// set writes a Tuple in a place where a single item needs no comma to make it one.
func (p *printer) set(tuple *ast.Node) {
	if len(tuple.Kids) == 1 {
		paren := *tuple
		paren.Kind = ast.Paren
		tuple = &paren
	}
	p.node(tuple)
}

func (p *printer) unary(n *ast.Node, own, right dialect.Precedence) {
	p.write(n.Text)
	first := n.Kids[0]
	for len(first.Kids) > 0 && (first.Kind == ast.Binary || first.Kind == ast.Cast) {
		first = first.Kids[0]
	}
	// Two signs in a row could make another operator, or a comment; and an at sign before a name makes a macro.
	if n.Text[0] >= '@' && n.Text[0] <= 'Z' || first.Kind == ast.Unary || first.Kind == ast.Star || strings.HasPrefix(first.Text, "-") {
		p.write(" ")
	}
	p.operand(n.Kids[0], own, right)
}

// binary writes a whole chain such as a + b - c, which when broken has one operand on each line.
func (p *printer) binary(n *ast.Node, own, left, right dialect.Precedence) {
	var room [8]*ast.Node
	chain := append(room[:0], n)
	for next := n.Kids[0]; next.Kind == ast.Binary && !own.IsPredicate() && p.precedence(next) == own; next = next.Kids[0] {
		chain = append(chain, next)
	}
	slices.Reverse(chain)
	for _, link := range chain[:len(chain)-1] {
		if link.Comments != nil && !p.flat {
			p.commentsAbove(link.Comments.Before)
		}
	}
	p.operand(chain[0].Kids[0], left, own)
	for _, link := range chain {
		if own <= dialect.And || dialect.Other <= own && own <= dialect.Power {
			p.line()
		} else {
			p.write(" ")
		}
		if p.write(link.Text, " "); link == n {
			p.operand(link.Kids[1], p.RightSide(link.Text, own), right)
			break
		}
		if p.operand(link.Kids[1], p.RightSide(link.Text, own), own); link.Comments != nil && !p.flat {
			p.queueComments(link.Comments)
		}
	}
}
