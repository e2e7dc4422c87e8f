package translate

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// respell copies a tree, so that no node stands in two places, without what is only the source's way of writing.
//
// Names keep their case and their quotes, and so fold as the target folds them. But where a statement spells one name
// in ways that the target would tell apart, all take the first spelling.
func respell(root *ast.Node, from, to *dialect.Dialect) *ast.Node {
	spellings := map[string]*ast.Node{}
	var copyOf func(*ast.Node) *ast.Node
	copyOf = func(n *ast.Node) *ast.Node {
		switch n.Kind {
		case ast.Header, ast.Verbatim:
			return n
		case ast.Hint:
			return nil
		case ast.Name: // a table's, which the caller may have written for the target
			if len(n.Kids) > 1 {
				return n.MapKids(unparsed)
			}
		case ast.Ident:
			name := from.NameOf(n)
			if first, ok := spellings[name]; !ok {
				spellings[name] = n
			} else if to.NameOf(first) != to.NameOf(n) {
				n = first.At(n)
			}
			return unparsed(n)
		}
		if n.Kind == ast.Script {
			return n.MapKids(func(statement *ast.Node) *ast.Node { clear(spellings); return copyOf(statement) })
		}
		return n.MapKids(copyOf).WithFlags(n.Flags &^ (ast.Chained | ast.Shorthand | ast.Spelled | ast.Raw | ast.National))
	}
	return copyOf(root)
}

// unparsed drops the span of a name, as the printer trusts one that was parsed to need no quotes.
func unparsed(n *ast.Node) *ast.Node {
	if n.Kind != ast.Ident {
		return n
	}
	return n.At(&ast.Node{Comments: n.Comments})
}
