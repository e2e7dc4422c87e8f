package print

import (
	"bytes"
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// printer serves both styles: when flat, every break is a space or nothing. The pretty style tries each node flat first.
type printer struct {
	*dialect.Dialect
	style   Options
	out     []byte
	flat    bool
	compact bool // flat throughout, and without comments

	margin    int
	lineStart int
	after     []string // comments that wait for the end of the line
	below     []string // likewise, for lines of their own
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.out = append(p.out, text...)
	}
}

// line breaks the line, or writes a space.
func (p *printer) line() { p.breakOr(" ") }

func (p *printer) breakOr(flat string) {
	if p.flat {
		p.write(flat)
		return
	}
	p.flushComments()
	p.newline()
}

func (p *printer) blankLine() {
	if !p.flat {
		p.flushComments()
		p.write("\n")
	}
	p.line()
}

func (p *printer) newline() {
	p.write("\n")
	p.lineStart = len(p.out)
	for range p.margin {
		p.out = append(p.out, ' ')
	}
}

func (p *printer) flushComments() {
	for i, comment := range p.after {
		if i > 0 && !strings.HasPrefix(p.after[i-1], "/*") {
			p.newline()
		} else {
			p.write(" ")
		}
		p.write(comment)
	}
	for _, comment := range p.below {
		if len(p.out) > 0 {
			p.newline()
		}
		p.write(comment)
	}
	p.after, p.below = p.after[:0], p.below[:0]
}

// commentsAbove puts comments above the line that is being written, which may have begun with a comma or an AND.
func (p *printer) commentsAbove(comments []string) {
	line := p.out[p.lineStart:]
	indent := line[:len(line)-len(bytes.TrimLeft(line, " "))]
	var lines []byte
	for _, comment := range comments {
		lines = append(append(append(lines, indent...), comment...), '\n')
	}
	p.out = slices.Insert(p.out, p.lineStart, lines...)
	p.lineStart += len(lines)
}

// node writes a node that needs no parentheses.
func (p *printer) node(n *ast.Node) { p.between(n, dialect.None, dialect.None) }

// between writes a node that has operators of these precedences on its two sides.
func (p *printer) between(n *ast.Node, left, right dialect.Precedence) {
	if p.flat {
		p.spell(n, left, right)
		return
	}
	p.withComments(n, func() {
		write := func() { p.spell(n, left, right) }
		if n.IsClause() && n.Kind != ast.OrderBy || n.Kind == ast.Join || !p.fits(n, write) {
			write()
		}
	})
}

// withComments runs write, which writes the node, between the node's comments.
func (p *printer) withComments(n *ast.Node, write func()) {
	if p.flat || n.Comments == nil {
		write()
		return
	}
	p.commentsAbove(n.Comments.Before)
	write()
	p.queueComments(n.Comments)
}

func (p *printer) queueComments(comments *ast.Comments) {
	p.after, p.below = append(p.after, comments.After...), append(p.below, comments.Below...)
}

// fits runs write, which writes the node, so that all of it goes on the current line, or else writes nothing.
func (p *printer) fits(n *ast.Node, write func()) bool {
	if budget := 2 * p.style.MaxWidth; !canBeFlat(n, &budget) {
		return false
	}
	start := len(p.out)
	p.flat = true
	write()
	p.flat = false
	// What is short is never broken, or else everything on a line that is already too long would be.
	if len(p.out)-p.lineStart < p.style.MaxWidth || len(p.out)-start <= p.style.MaxWidth/3 {
		return true
	}
	p.out = p.out[:start]
	return false
}

// canBeFlat reports whether a node is small and holds nothing that needs lines of its own.
func canBeFlat(n *ast.Node, budget *int) bool {
	switch n.Kind {
	case ast.Select, ast.SetOp, ast.Script, ast.Header, ast.Jinja, ast.OnVirtualUpdate, ast.Command, ast.Joined, ast.PivotStmt:
		return false
	case ast.Props:
		return len(n.Kids) == 0
	}
	for _, kid := range n.Kids {
		if *budget--; *budget < 0 || kid.Comments != nil || !canBeFlat(kid, budget) {
			return false
		}
	}
	return true
}

// indented writes the body on lines of its own, further in.
func (p *printer) indented(by int, flat string, body func()) {
	p.flushIfBroken()
	p.margin += by
	p.breakOr(flat)
	body()
	p.flushIfBroken()
	p.margin -= by
}

func (p *printer) flushIfBroken() {
	if !p.flat {
		p.flushComments()
	}
}

func (p *printer) bracketed(opener, closer string, body func()) {
	p.write(opener)
	p.indented(p.style.Indent, "", body)
	p.breakOr("")
	p.write(closer)
}

// comma separates two items that each have a line.
func (p *printer) comma() {
	if p.style.LeadingComma && !p.flat {
		p.line()
		p.write(", ")
		return
	}
	p.write(",")
	p.line()
}

// items writes expressions, one on each line.
func (p *printer) items(items []*ast.Node) { p.each(items, (*printer).expr) }

func (p *printer) each(items []*ast.Node, write func(*printer, *ast.Node)) {
	for i, item := range items {
		if i > 0 {
			p.comma()
		}
		write(p, item)
	}
}

// enclosed writes expressions in brackets.
func (p *printer) enclosed(opener, closer string, items []*ast.Node) {
	if len(items) == 0 {
		p.write(opener, closer)
		return
	}
	p.bracketed(opener, closer, func() { p.items(items) })
}

// inline writes expressions with a separator and no breaks between.
func (p *printer) inline(items []*ast.Node, separator string) {
	for i, item := range items {
		if i > 0 {
			p.write(separator)
		}
		p.expr(item)
	}
}

// spaced writes each node after a space.
func (p *printer) spaced(nodes []*ast.Node) {
	for _, n := range nodes {
		p.write(" ")
		p.node(n)
	}
}
