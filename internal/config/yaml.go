package config

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/weftsql/weft/internal/diag"
)

const (
	maxFileBytes = 1 << 20
	maxNesting   = 100
	maxValues    = 100_000 // with aliases expanded
)

// reader turns the YAML library's tree into nodes.
type reader struct {
	file    *diag.File
	lines   []int // where each starts
	cursor  cursor
	env     environment
	anchors map[string]anchor
	values  int
	errs    []error
}

type cursor struct{ line, column, offset int }

type anchor struct {
	value  *node
	values int
}

func parseYAML(file diag.File, env environment) (*node, error) {
	r := reader{file: &file, lines: []int{0}, env: env, anchors: map[string]anchor{}}
	for line := range strings.Lines(file.Text) {
		r.lines = append(r.lines, r.lines[len(r.lines)-1]+len(line))
	}
	tokens := lexer.Tokenize(file.Text)
	if deep := tooDeep(tokens); deep != nil {
		return nil, r.place(deep).hidden().errorf("values are nested more than %d deep", maxNesting)
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, r.syntaxError(err)
	}
	root := &node{place: place{file: &diag.File{Path: file.Path}}}
	for _, document := range parsed.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.shape != null {
			return nil, r.place(document.Start).errorf("a second YAML document starts here; a file holds only one")
		}
		root = r.read(document.Body)
	}
	return root, diag.Join(r.errs...)
}

func tooDeep(tokens token.Tokens) *token.Token {
	brackets, dashes := 0, 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		default:
			dashes = 0
		}
		if brackets+dashes > maxNesting {
			return t
		}
	}
	return nil
}

func (r *reader) syntaxError(err error) error {
	fault, ok := errors.AsType[yaml.Error](err)
	if !ok {
		return r.place(nil).errorf("invalid YAML")
	}
	message, _, _ := strings.Cut(fault.GetMessage(), ": ") // what follows quotes the text
	return r.place(fault.GetToken()).hidden().errorf("invalid YAML: %s", message).
		WithHint("indent with spaces, and put quotes around a value that starts with a symbol or holds ': '")
}

func (r *reader) place(t *token.Token) place {
	if t == nil || t.Position == nil {
		return place{file: &diag.File{Path: r.file.Path}}
	}
	line := min(max(t.Position.Line, 1), len(r.lines)) - 1
	start, end := r.seek(line, t.Position.Column)
	return place{r.file, start, min(start+len(strings.TrimSpace(t.Origin)), end), line + 1}
}

// seek gives the offset of a column and of the end of its line. It goes on from the last place, as a line can be long.
func (r *reader) seek(line, column int) (offset, end int) {
	text, c := r.file.Text, &r.cursor
	if c.line != line || c.column == 0 {
		*c = cursor{line, 1, r.lines[line]}
	}
	if end = r.lines[min(line+1, len(r.lines)-1)]; end > r.lines[line] && text[end-1] == '\n' {
		end--
	}
	for ; c.column < column && c.offset < end; c.column++ {
		_, size := utf8.DecodeRuneInString(text[c.offset:])
		c.offset += size
	}
	for ; c.column > max(column, 1); c.column-- {
		_, size := utf8.DecodeLastRuneInString(text[:c.offset])
		c.offset -= size
	}
	return c.offset, end
}

func (r *reader) read(from ast.Node) *node {
	r.values++
	n := &node{shape: scalar, place: r.place(from.GetToken())}
	switch from := from.(type) {
	case *ast.NullNode:
		n.shape = null
	case *ast.MappingNode:
		r.readMapping(n, from.Values)
	case *ast.MappingValueNode:
		r.readMapping(n, []*ast.MappingValueNode{from})
	case *ast.MappingKeyNode:
		return r.read(from.Value)
	case *ast.SequenceNode:
		n.shape = list
		for _, item := range from.Values {
			n.items = append(n.items, r.read(item))
		}
	case *ast.AnchorNode:
		before := r.values
		n = r.read(from.Value)
		r.anchors[from.Name.GetToken().Value] = anchor{n, r.values - before}
	case *ast.AliasNode:
		return r.readAlias(from, n.place)
	case *ast.TagNode:
		if !strings.HasPrefix(from.Start.Value, "!!") {
			r.errs = append(r.errs, n.place.hidden().errorf("a value that starts with ! needs quotes"))
		} else if from.Value != nil {
			*n = *r.read(from.Value)
			n.bare = n.bare && from.Start.Value != string(token.StringTag)
		}
	case *ast.LiteralNode:
		n.text = r.env.expand(from.Value.Value)
	default:
		t := from.GetToken()
		n.text, n.bare = r.env.expand(t.Value), t.Type != token.SingleQuoteType && t.Type != token.DoubleQuoteType
	}
	return n
}

func (r *reader) readAlias(alias *ast.AliasNode, at place) *node {
	target, known := r.anchors[alias.Value.GetToken().Value]
	switch {
	case !known:
		r.errs = append(r.errs, at.errorf("no anchor has this name").WithHint("a value that starts with * needs quotes"))
	case r.values+target.values > maxValues:
		r.errs = append(r.errs, at.errorf("aliases expand to more than %d values", maxValues))
	default:
		r.values += target.values
		return target.value
	}
	return &node{place: at}
}

func (r *reader) readMapping(n *node, pairs []*ast.MappingValueNode) {
	n.shape = mapping
	var inherited []*node
	for _, pair := range pairs {
		key, value := r.read(pair.Key), r.read(pair.Value)
		if pair.Key.IsMergeKey() {
			inherited = append(append(inherited, value), value.items...)
		} else {
			n.entries = append(n.entries, entry{key.text, key.place, value})
		}
	}
	for _, parent := range inherited {
		for _, e := range parent.entries {
			if n.index(e.key) < 0 {
				n.entries = append(n.entries, e)
			}
		}
	}
}
