package parse

import (
	"github.com/weftsql/weft/sql/ast"
)

// slabSize bounds a slab, which is otherwise sized by the tokens that are left. With the allocator's header, it fills
// one of its size classes.
const slabSize = 127

// frame is a node that is being read: where it starts, and where its children start on the stack.
type frame struct {
	start int32
	mark  int
}

func (p *parser) begin() frame { return frame{p.tok.Start, len(p.stack)} }

// beginWith starts a node whose first child has been read.
func (p *parser) beginWith(first *ast.Node) frame {
	f := frame{first.Span.Start, len(p.stack)}
	p.push(first)
	return f
}

// push adds a child, unless it is nil, to the node that is being read.
func (p *parser) push(n *ast.Node) {
	if n != nil {
		p.stack = append(p.stack, n)
	}
}

// pushed gives the children so far.
func (p *parser) pushed(f frame) []*ast.Node { return p.stack[f.mark:] }

// finish makes the node, which ends with the last token consumed.
func (p *parser) finish(f frame, kind ast.Kind, text string) *ast.Node {
	n := p.alloc(kind, text, f.start)
	if count := len(p.stack) - f.mark; count > 0 {
		if count > len(p.kids) {
			p.kids = make([]*ast.Node, max(count, p.nextSlab()))
		}
		n.Kids, p.kids = p.kids[:count:count], p.kids[count:]
		for i := range n.Kids {
			n.Kids[i] = p.stack[f.mark+i]
		}
		p.stack = p.stack[:f.mark]
	}
	return n
}

// finishWith adds a last child and makes the node.
func (p *parser) finishWith(f frame, kind ast.Kind, text string, last *ast.Node) *ast.Node {
	p.push(last)
	return p.finish(f, kind, text)
}

// wrap makes a node of one child.
func (p *parser) wrap(kind ast.Kind, text string, kid *ast.Node) *ast.Node {
	return p.finish(p.beginWith(kid), kind, text)
}

// leaf consumes a token and makes a node of it.
func (p *parser) leaf(kind ast.Kind, text string) *ast.Node {
	return p.alloc(kind, text, p.next().Start)
}

// keywords makes a node of the words consumed since the position.
func (p *parser) keywords(kind ast.Kind, from int) *ast.Node {
	return p.alloc(kind, p.wordsSince(from), p.Tokens[from].Start)
}

// verbatim makes a node of the text consumed since the position.
func (p *parser) verbatim(kind ast.Kind, from int) *ast.Node {
	return p.alloc(kind, p.sourceSince(from), p.Tokens[from].Start)
}

func (p *parser) empty() *ast.Node { return p.alloc(ast.Empty, "", p.tok.Start) }

func (p *parser) alloc(kind ast.Kind, text string, start int32) *ast.Node {
	if len(p.nodes) == 0 {
		p.nodes = make([]ast.Node, p.nextSlab())
	}
	n := &p.nodes[0]
	p.nodes = p.nodes[1:]
	n.Kind, n.Text, n.Span = kind, text, ast.Span{Start: start, End: max(start, p.contentEnd())}
	return n
}

func (p *parser) nextSlab() int { return min(len(p.Tokens)-p.pos+4, slabSize) }

func (p *parser) lastEnd() int32 {
	if p.pos == 0 {
		return 0
	}
	return p.Tokens[p.pos-1].End
}

// contentEnd is lastEnd before any trailing comma.
func (p *parser) contentEnd() int32 {
	if p.pos > 1 && p.Tokens[p.pos-1].Upper == "," {
		return p.Tokens[p.pos-2].End
	}
	return p.lastEnd()
}

func flagged(n *ast.Node, flags ast.Flags) *ast.Node {
	n.Flags |= flags
	return n
}

// commas pushes one or more items. A comma may trail, before anything that cannot start an item.
func (p *parser) commas(item func(*parser) *ast.Node) {
	p.push(item(p))
	for p.accept(",") && !p.endsList() {
		p.push(item(p))
	}
}

// enclosed pushes the items between two brackets.
func (p *parser) enclosed(opener, closer string, item func(*parser) *ast.Node) {
	p.expect(opener)
	for !p.accept(closer) {
		p.push(item(p))
		if !p.accept(",") && !p.at(closer) {
			p.expected(`"," or "` + closer + `"`)
		}
	}
}

// listOf makes a node of items with commas between.
func (p *parser) listOf(kind ast.Kind, item func(*parser) *ast.Node) *ast.Node {
	f := p.begin()
	p.commas(item)
	return p.finish(f, kind, "")
}

// tupleOf makes a Tuple of the items in parentheses.
func (p *parser) tupleOf(item func(*parser) *ast.Node) *ast.Node {
	f := p.begin()
	p.enclosed("(", ")", item)
	return p.finish(f, ast.Tuple, "")
}
