package translate

import (
	"cmp"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/translate/internal/rules"
)

// maxRepeated is the most nodes in an expression that has a part written twice, as nested repeats grow exponentially.
const maxRepeated = 100_000

const tooLarge = "the result would be too large; compute parts of it in a subquery"

// Repeat refuses an expression that cannot be written twice.
func (p *pass) Repeat(n *ast.Node) {
	p.repeats++
	p.checkSize(n)
	for node := range n.All() {
		if node.Kind == ast.Call && p.source.Function(node.Text).Is(dialect.Volatile) {
			p.Refuse("it would call " + rules.Key(node) + " more than once; compute that in a subquery")
		}
	}
}

// checkSize refuses a tree that, with its shared parts written out, is too large.
func (p *pass) checkSize(n *ast.Node) {
	size := 0
	for range n.All() {
		if size++; size > maxRepeated {
			p.Refuse(tooLarge)
		}
	}
}

func (p *pass) checkDepth(depth int) {
	if depth > parse.MaxDepth {
		p.Refuse(tooLarge)
	}
}

// checkNesting refuses calls nested more deeply than could be read again, as a long chain of operators may become.
func (p *pass) checkNesting(n *ast.Node, depth int) {
	if n.Kind == ast.Call || n.Kind == ast.Case || n.Kind == ast.Cast {
		depth++
		p.checkDepth(depth)
	}
	for _, kid := range n.Kids {
		p.checkNesting(kid, depth)
	}
}

// Refuse ends the translation with an error about the node that is being rewritten.
func (p *pass) Refuse(reason string) { p.refuse(p.current, reason) }

func (p *pass) refuse(n *ast.Node, reason string) {
	start, end := n.Range()
	if end == 0 {
		start, end = p.current.Range()
	}
	panic(&Error{Start: start, End: end, Construct: describe(n), Reason: reason})
}

// describe names a construct as a user would.
func describe(n *ast.Node) string {
	switch n.Kind {
	case ast.Call, ast.Niladic:
		return "function " + strings.ToUpper(n.Text)
	case ast.Method:
		return describe(n.Last())
	case ast.Parametric, ast.Table:
		return describe(n.Kids[0])
	case ast.Binary, ast.Unary, ast.Postfix, ast.Between, ast.In:
		return "operator " + n.Text
	case ast.Type:
		if n.Text == "" {
			return "type " + n.Kids[0].Dotted()
		}
		return "type " + n.Text
	case ast.Literal, ast.Number:
		return "literal " + n.Text
	case ast.Index, ast.Slice:
		return "a subscript"
	case ast.Match:
		return "MATCH_RECOGNIZE"
	case ast.Script, ast.Select:
		return "the statement"
	case ast.Star:
		return "*"
	case ast.Distinct:
		return "DISTINCT ON"
	case ast.OrderBy, ast.Ordered:
		return "ORDER BY"
	case ast.GroupBy:
		return "GROUP BY"
	}
	return cmp.Or(n.Text, strings.ToUpper(n.Kind.String()))
}
