package parse

import (
	"fmt"
	"strings"
	"sync"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// parser is a recursive descent over a list of tokens. A fault unwinds it by a panic that run turns into an error.
type parser struct {
	*scratch
	*dialect.Dialect
	text      string
	templates bool

	pos int
	tok *token.Token // the one at pos

	nodes []ast.Node  // the unused rest of a slab
	kids  []*ast.Node // likewise

	depth, height int
	closedAngles  int  // how many of the signs of >> have closed types
	probing       bool // rules are only tried, up to their first hole
}

// scratch is the memory that no tree refers to, and so can serve the next parse.
type scratch struct {
	token.List
	stack []*ast.Node // the children of the nodes that are being read
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// tooDeep is a fault that no other reading of the text can avoid.
type tooDeep struct{ err *Error }

func run(text string, opts Options, read func(*parser) *ast.Node) (tree *ast.Node, err error) {
	p := &parser{scratch: scratches.Get().(*scratch), Dialect: opts.Dialect, text: text, templates: opts.Templates}
	defer scratches.Put(p.scratch)
	if err := p.Scan(text, opts.Dialect, opts.Templates); err != nil {
		return nil, err
	}
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			tree, err = nil, fault
		case tooDeep:
			tree, err = nil, fault.err
		default:
			panic(fault)
		}
	}()
	p.stack = p.stack[:0]
	p.seek(0)
	tree = read(p)
	if p.tok.Kind != token.End {
		p.unexpected()
	}
	p.attachComments(tree)
	return tree, nil
}

// attempt gives what read gives, or nil with nothing consumed if it fails or gives nil.
func (p *parser) attempt(read func() *ast.Node) (n *ast.Node) {
	pos, mark, depth := p.pos, len(p.stack), p.depth
	defer func() {
		fault := recover()
		if _, isSyntax := fault.(*Error); fault != nil && !isSyntax {
			panic(fault)
		}
		if n == nil {
			p.seek(pos)
			p.stack, p.depth, p.closedAngles = p.stack[:mark], depth, 0
		}
	}()
	return read()
}

func (p *parser) seek(pos int) {
	p.pos = min(pos, len(p.Tokens)-1)
	p.tok = &p.Tokens[p.pos]
}

// next consumes a token and gives it.
func (p *parser) next() *token.Token {
	t := p.tok
	p.seek(p.pos + 1)
	return t
}

func (p *parser) token(i int) *token.Token { return &p.Tokens[min(i, len(p.Tokens)-1)] }

func (p *parser) peek(ahead int) *token.Token { return p.token(p.pos + ahead) }

// pastParens gives the position after the parentheses that open at i, or i if none do.
func (p *parser) pastParens(i int) int {
	if t := p.token(i); t.Upper == "(" {
		return int(t.Closer) + 1
	}
	return i
}

// afterCloser gives the token after the parenthesis that closes this one.
func (p *parser) afterCloser(opener *token.Token) *token.Token {
	return p.token(int(opener.Closer) + 1)
}

func (p *parser) at(word string) bool { return p.tok.Upper == word }

func (p *parser) atWords(words ...string) bool {
	for i, word := range words {
		if p.peek(i).Upper != word {
			return false
		}
	}
	return true
}

// adjacent reports whether nothing stands between the current token and the one before.
func (p *parser) adjacent() bool { return p.pos > 0 && p.tok.Start == p.Tokens[p.pos-1].End }

func (p *parser) accept(word string) bool {
	if p.tok.Upper != word {
		return false
	}
	p.next()
	return true
}

func (p *parser) acceptWords(words ...string) bool {
	if !p.atWords(words...) {
		return false
	}
	p.seek(p.pos + len(words))
	return true
}

// acceptAny consumes one of the words and gives it, or else "".
func (p *parser) acceptAny(words ...string) string {
	for _, word := range words {
		if p.accept(word) {
			return word
		}
	}
	return ""
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.expected(word)
	}
}

func (p *parser) expectAny(words ...string) string {
	word := p.acceptAny(words...)
	if word == "" {
		p.expected(strings.Join(words, " or "))
	}
	return word
}

// wordsSince joins the keywords consumed since the position.
func (p *parser) wordsSince(from int) string {
	if p.pos == from+1 {
		return p.Tokens[from].Upper
	}
	words := make([]string, 0, 8)
	for i := from; i < p.pos; i++ {
		words = append(words, p.Tokens[i].Upper)
	}
	return strings.Join(words, " ")
}

// sourceSince gives the tokens consumed since the position as written, with one space for each gap.
func (p *parser) sourceSince(from int) string {
	var out strings.Builder
	for i := from; i < p.pos; i++ {
		t := &p.Tokens[i]
		if i > from && t.Start > p.Tokens[i-1].End {
			out.WriteByte(' ')
		}
		out.WriteString(p.unixText(t.Start, t.End))
	}
	return out.String()
}

// unixText gives a range of the text, with LF for CRLF if it is a project's file.
func (p *parser) unixText(start, end int32) string { return p.UnixLines(p.text[start:end]) }

func (p *parser) errorAt(t *token.Token, format string, args ...any) *Error {
	if t.Kind == token.End && len(p.Tokens) > 1 {
		t = &p.Tokens[len(p.Tokens)-2]
	}
	return &Error{Start: int(t.Start), End: int(t.End), Message: fmt.Sprintf(format, args...)}
}

func (p *parser) expected(what string) {
	panic(p.errorAt(p.tok, "syntax error: expected %s, found %s", what, p.found()))
}

func (p *parser) unexpected() { panic(p.errorAt(p.tok, "syntax error: unexpected %s", p.found())) }

func (p *parser) found() string {
	if p.tok.Kind == token.End {
		return "the end of the text"
	}
	return fmt.Sprintf("%.40q", p.text[p.tok.Start:p.tok.End])
}

// enter starts a level of nesting. Its result goes to leave.
func (p *parser) enter() (outerHeight int) {
	if p.depth++; p.depth > MaxDepth {
		p.refuse("nested more than %d levels deep", MaxDepth)
	}
	outerHeight, p.height = p.height, 0
	return outerHeight
}

func (p *parser) leave(outerHeight int) {
	p.depth--
	p.height = max(p.height, outerHeight)
}

// link counts one more step of a chain, which makes the tree higher without any nesting.
func (p *parser) link() {
	if p.height++; p.height > MaxChain {
		p.refuse("more than %d operators in one chain", MaxChain)
	}
}

func (p *parser) refuse(format string, limit int) { panic(tooDeep{p.errorAt(p.tok, format, limit)}) }
