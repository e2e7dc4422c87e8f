package translate

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// speller copies a tree, so that no node stands in two places, without what is only the source's way of writing.
type speller struct {
	Options
	first map[string]*ast.Node // the first spelling of each name in the statement
}

func respell(root *ast.Node, opts Options) *ast.Node {
	if root.Kind == ast.Script {
		return root.MapKids(func(statement *ast.Node) *ast.Node { return respell(statement, opts) })
	}
	return speller{opts, map[string]*ast.Node{}}.copy(root)
}

func (s speller) copy(n *ast.Node) *ast.Node {
	switch {
	case n.Kind == ast.Header, n.Kind == ast.Verbatim:
		return n
	case n.Kind == ast.Hint:
		return nil
	case n.Kind == ast.Ident:
		return s.ident(n)
	case n.Kind == ast.Name && len(n.Kids) > 1: // the quoted parts of a table's name may have been written for the target
		return n.MapKids(func(part *ast.Node) *ast.Node { return either(part.Has(ast.Quoted), part, s.copy(part)) })
	}
	return n.MapKids(s.copy).WithFlags(n.Flags &^ (ast.Chained | ast.Shorthand | ast.Spelled | ast.Raw | ast.National))
}

// ident spells a name for the target. Where a statement writes one name in ways that the target would tell apart, all
// take the first.
func (s speller) ident(n *ast.Node) *ast.Node {
	name, comments := s.From.NameOf(n), n.Comments
	switch first := s.first[name]; {
	case s.KeepFolding && s.To.Case != dialect.CaseInsensitive:
		n = n.WithText(name).WithFlags(either(s.To.Normalize(name, false) == name, n.Flags, ast.Quoted))
	case first == nil:
		s.first[name] = n
	case s.To.NameOf(first) != s.To.NameOf(n):
		n = first
	}
	return n.At(&ast.Node{Comments: comments}) // without a span, as the printer trusts a parsed name to need no quotes
}
