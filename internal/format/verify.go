package format

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/token"
)

// version is a text with its tree.
type version struct {
	text    string
	script  *ast.Node
	dialect *dialect.Dialect
}

// verify reads the new text back. It must have the comments of the old one and, unless it is a translation, its tree.
func verify(file diag.File, before version, text string, d *dialect.Dialect, normalized bool) error {
	refuse := func(span ast.Span, harm string) error {
		return file.Errorf(int(span.Start), int(span.End), "the file is left as it is, as formatting would %s", harm).
			WithHint("this is a fault of weft's; formatting false in the file's header skips it")
	}
	script, err := parse.Script(text, parse.Options{Dialect: d, Templates: true})
	if err != nil {
		return refuse(ast.Span{}, "make it invalid: "+err.Error())
	}
	if span, lost := lostComment(before, version{text, script, d}); lost {
		return refuse(span, "lose this comment")
	}
	if d != before.dialect {
		return nil
	}
	if normalized {
		before.script, script = d.NormalizeTree(before.script), d.NormalizeTree(script)
	}
	if !ast.Equal(before.script, script) {
		return refuse(firstChange(before.script, script).Span, "change this")
	}
	if moved := changedDescription(before.script, script); moved != nil {
		return refuse(moved.Span, "change a description, by moving a comment to or from this")
	}
	return nil
}

// firstChange gives the smallest part of a tree that holds its first difference from another.
func firstChange(before, after *ast.Node) *ast.Node {
	for i, kid := range before.Kids {
		if len(before.Kids) == len(after.Kids) && !ast.Equal(kid, after.Kids[i]) {
			return firstChange(kid, after.Kids[i])
		}
	}
	return before
}

// changedDescription finds in equal trees a block or a column that its comments would describe otherwise.
func changedDescription(before, after *ast.Node) *ast.Node {
	for i, kid := range before.Kids {
		described := kid.Kind == ast.Header || kid.Kind == ast.ColumnDef || before.Kind == ast.Projections
		if described && description(kid) != description(after.Kids[i]) {
			return kid
		}
		if moved := changedDescription(kid, after.Kids[i]); moved != nil {
			return moved
		}
	}
	return nil
}

// description is the comments above a block, and the last comment of anything else.
func description(n *ast.Node) string {
	texts := n.CommentTexts()
	switch {
	case len(texts) == 0:
		return ""
	case n.Kind == ast.Header:
		return strings.Join(texts[:len(n.Comments.Before)], "\n")
	}
	return texts[len(texts)-1]
}

// lostComment goes by the tokens, since a comment that the parser dropped would be in neither tree.
func lostComment(before, after version) (ast.Span, bool) {
	old := before.comments()
	if len(old) == 0 {
		return ast.Span{}, false
	}
	kept := map[string]int{}
	for _, c := range after.comments() {
		kept[words(after.text[c.Start:c.End])]++
	}
	for _, c := range old {
		text := words(before.text[c.Start:c.End])
		if kept[text]--; kept[text] < 0 {
			return ast.Span{Start: c.Start, End: c.End}, true
		}
	}
	return ast.Span{}, false
}

var tokenLists = sync.Pool{New: func() any { return new(token.List) }}

func (v version) comments() []token.Comment {
	list := tokenLists.Get().(*token.List)
	defer tokenLists.Put(list)
	_ = list.Scan(v.text, v.dialect, true) // the text has been parsed
	return slices.Clone(list.Comments)
}

// words gives a comment without its markers and layout.
func words(comment string) string {
	return strings.Join(strings.FieldsFunc(comment, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("-#/*{}", r) }), " ")
}
