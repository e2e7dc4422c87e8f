package parse

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// anchor is a node that can own comments. Those are the nodes that the pretty printer gives lines of their own, so
// that a comment is found on the same node when the printed text is read again.
type anchor struct {
	*ast.Node
	parent *anchor
}

type anchors struct {
	limit     dialect.LimitStyle
	all       []*anchor // by start, outer ones first
	innermost map[int32]*ast.Node
	outermost map[int32]*ast.Node // both by end
	gaps      map[int32]bool      // by end: those of commands, which hold their comments as text
}

func (p *parser) attachComments(tree *ast.Node) {
	if len(p.Comments) == 0 {
		return
	}
	a := anchors{limit: p.Limit, innermost: map[int32]*ast.Node{}, outermost: map[int32]*ast.Node{}, gaps: map[int32]bool{}}
	a.collect(tree, nil, tree.Kind != ast.Script, true)
	slices.SortStableFunc(a.all, func(x, y *anchor) int { return cmp.Compare(x.Span.Start, y.Span.Start) })
	for _, comment := range p.Comments {
		if !a.gaps[p.Tokens[comment.Next].Start] {
			list := p.placeFor(comment, &a, tree)
			text := p.commentText(comment)
			if p.Has(dialect.Hints) && strings.HasPrefix(text, "/*+") {
				text = "/* " + text[2:] // or it would become a hint if it were moved next to a SELECT
			}
			*list = append(*list, strings.TrimRight(text, " \t"))
		}
	}
}

// commentText gives a comment in a form that engines read, which Jinja's is not.
func (p *parser) commentText(comment token.Comment) string {
	text := p.unixText(comment.Start, comment.End)
	if !strings.HasPrefix(text, "{#") {
		return text
	}
	body := strings.ReplaceAll(strings.ReplaceAll(text[2:len(text)-2], "/*", "/ *"), "*/", "* /")
	return "/* " + strings.TrimSpace(body) + " */"
}

// gapText gives the spaces and comments before the token.
func (p *parser) gapText() string {
	var text strings.Builder
	at := p.lastEnd()
	first := sort.Search(len(p.Comments), func(i int) bool { return p.Comments[i].Start >= at })
	for _, comment := range p.Comments[first:] {
		if comment.Start >= p.tok.Start {
			break
		}
		text.WriteString(p.unixText(at, comment.Start))
		text.WriteString(p.commentText(comment))
		at = comment.End
	}
	return text.String() + p.unixText(at, p.tok.Start)
}

// placeFor gives the list that a comment belongs in.
func (p *parser) placeFor(comment token.Comment, a *anchors, tree *ast.Node) *[]string {
	before, after := int(comment.Next)-1, int(comment.Next)
	if before > 0 && isSeparator(&p.Tokens[before]) {
		before--
	}
	if isSeparator(&p.Tokens[after]) {
		after++
	}
	end := int32(-1)
	if before >= 0 {
		end = p.Tokens[before].End
	}
	if n := a.innermost[end]; n != nil && !strings.ContainsAny(p.text[end:comment.Start], "\r\n") {
		return &commentsOf(n).After
	}
	if n := a.startingAt(p.Tokens[after].Start); n != nil {
		return &commentsOf(n).Before
	}
	if n := a.outermost[end]; n != nil {
		return &commentsOf(n).Below
	}
	if n := a.around(comment.Start); n != nil {
		return &commentsOf(a.startingAt(n.Span.Start)).Before
	}
	return &commentsOf(tree).Below
}

func isSeparator(t *token.Token) bool {
	return t.Upper == "," || t.Upper == ";" || t.Upper == "AND" || t.Upper == "OR"
}

func commentsOf(n *ast.Node) *ast.Comments {
	if n.Comments == nil {
		n.Comments = &ast.Comments{}
	}
	return n.Comments
}

func (a *anchors) firstFrom(pos int32) int {
	return sort.Search(len(a.all), func(i int) bool { return a.all[i].Span.Start >= pos })
}

func (a *anchors) startingAt(pos int32) *ast.Node {
	if i := a.firstFrom(pos); i < len(a.all) && a.all[i].Span.Start == pos {
		return a.all[i].Node
	}
	return nil
}

func (a *anchors) around(pos int32) *ast.Node {
	if i := a.firstFrom(pos); i > 0 {
		for around := a.all[i-1]; around != nil; around = around.parent {
			if pos < around.Span.End {
				return around.Node
			}
		}
	}
	return nil
}

// collect finds the anchors. Where open is false there are none, as the printer does not control the lines there.
func (a *anchors) collect(n *ast.Node, parent *anchor, isAnchor, open bool) {
	if n.Has(ast.Gap) {
		a.gaps[n.Span.End] = true
	}
	if isAnchor = isAnchor && open && n.Span.End > n.Span.Start; isAnchor {
		parent = &anchor{n, parent}
		a.all = append(a.all, parent)
		if a.outermost[n.Span.End] == nil {
			a.outermost[n.Span.End] = n
		}
		a.innermost[n.Span.End] = n
	}
	allOwnLines := listsLines(n, isAnchor)
	for i, kid := range n.Kids {
		kidIsOpen := open && (n.Kind != ast.Command || i == len(n.Kids)-1) && (n.Kind != ast.Projections || n.Span.End > 0)
		if (n.Kind == ast.From || n.Kind == ast.Joined) && i == 0 && kidIsOpen { // it ends a line, but starts none
			a.innermost[kid.Span.End] = kid
		}
		a.collect(kid, parent, allOwnLines || a.ownsLine(n, kid), kidIsOpen)
		if n.Kind == ast.Projections && kidIsOpen { // the comment after a projection describes all of it
			a.innermost[kid.Span.End] = kid
		}
	}
}

// listsLines reports whether each child of a node has lines of its own when the node is broken.
func listsLines(n *ast.Node, ownsLine bool) bool {
	switch n.Kind {
	case ast.Script, ast.OnVirtualUpdate, ast.Header, ast.Props, ast.Projections, ast.With, ast.Where, ast.Having,
		ast.Qualify, ast.On, ast.Paren, ast.Tuple, ast.Array, ast.Struct, ast.MacroCall:
		return true
	case ast.GroupBy, ast.OrderBy:
		return ownsLine && n.Child(ast.Modifier) == nil
	case ast.Call:
		return len(n.Args()) == len(n.Kids) && n.Flags == 0 && n.Child(ast.KeywordArg) == nil
	case ast.Binary:
		return ownsLine && (n.Text == "AND" || n.Text == "OR")
	}
	return false
}

// ownsLine decides for the children of the nodes that give lines only to some.
func (a *anchors) ownsLine(parent, kid *ast.Node) bool {
	switch parent.Kind {
	case ast.Select, ast.SetOp, ast.Subquery, ast.Values:
		return kid.IsQuery() || kid.Kind == ast.Tuple || kid.Kind >= ast.Into && kid.IsClause() && !a.isTop(parent, kid)
	case ast.From, ast.Joined:
		return kid.Kind != ast.Table
	case ast.Join:
		return kid.Kind == ast.On
	case ast.Case:
		return kid.Kind == ast.When || kid.Kind == ast.Else
	}
	return false
}

// isTop reports whether a clause is a Limit that was written, or will be printed, before the projections.
func (a *anchors) isTop(query, clause *ast.Node) bool {
	return clause.Kind == ast.Limit && query.Kind == ast.Select &&
		(a.limit == dialect.Top && query.Child(ast.Offset) == nil || clause.Span.Start < query.Child(ast.Projections).Span.Start)
}
