// Package ast is the tree of a SQL text: one uniform node, whose layout each [Kind] describes.
//
// Trees are immutable. Fields are exported to be read; to change a tree, use [Rewrite] or the With methods, which
// copy. A node may therefore be shared between trees and goroutines.
package ast

import (
	"slices"
	"strings"
)

// Node is any piece of SQL.
type Node struct {
	Kind     Kind
	Flags    Flags
	Span     Span
	Text     string
	Kids     []*Node
	Comments *Comments // nil when there are none
}

// Span is a range of bytes in the source. It is zero for a node that was not parsed.
type Span struct{ Start, End int32 }

// Flags are the yes-or-no properties of a node.
type Flags uint32

// The flags, with the kinds that carry them.
const (
	Quoted       Flags = 1 << iota // Ident, Key, MacroIdent, Call
	DistinctArgs                   // Call: count(DISTINCT x)
	IgnoreNulls                    // Call
	RespectNulls                   // Call
	NullsFirst                     // Ordered
	NullsLast                      // Ordered
	Recursive                      // With
	Lateral                        // Table
	Only                           // Table: without the tables that inherit from it
	Percent                        // Limit
	WithTies                       // Limit
	National                       // String: N'text'
	Statement                      // Jinja
	BareQuery                      // Call: a query is an argument without parentheses of its own
	Outside                        // Syntax of a Call: it follows the closing parenthesis. Grouping: no comma precedes it
	Gap                            // Verbatim: only spaces and comments. Equal and Hash ignore its Text
	Caseless                       // Verbatim: a word whose case does not count
	Chained                        // a comparison written as an operand of another without parentheses. Ignored by Equal and Hash
	Joint                          // Ident: in the same quotes as the part before it, as in `a.b`. Ignored by Equal and Hash
	Spelled                        // Array: written ARRAY[a], which names a column otherwise than [a] does. Ignored by Equal and Hash
	Shorthand                      // Cast: written x::type. Ignored by Equal and Hash
	Raw                            // String: written without escapes. Ignored by Equal and Hash
)

// Comments are those that belong to a node, each as written, with its -- or /* */.
type Comments struct {
	Before []string // on the lines above
	After  []string // on the line where the node ends
	Below  []string // on later lines, with no node left to precede
}

// Has reports whether any of the flags is set.
func (n *Node) Has(flags Flags) bool { return n.Flags&flags != 0 }

// Is reports whether n is of the kind. A nil node is of no kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Range gives the span as ints.
func (n *Node) Range() (start, end int) { return int(n.Span.Start), int(n.Span.End) }

// Child gives the first child of the kind, or nil. The receiver may be nil, so that calls chain.
func (n *Node) Child(kind Kind) *Node {
	if n == nil {
		return nil
	}
	for _, kid := range n.Kids {
		if kid.Kind == kind {
			return kid
		}
	}
	return nil
}

// KidsOf gives the children of the first child of the kind, or nil: sel.KidsOf(Projections).
func (n *Node) KidsOf(kind Kind) []*Node {
	if child := n.Child(kind); child != nil {
		return child.Kids
	}
	return nil
}

// Last gives the last child.
func (n *Node) Last() *Node { return n.Kids[len(n.Kids)-1] }

// IsQuery reports whether n returns rows.
func (n *Node) IsQuery() bool {
	return n.Kind >= Select && n.Kind <= Pipe || n.Kind == Subquery
}

// IsClause reports whether n is a clause of a query.
func (n *Node) IsClause() bool {
	return n.Kind >= With && n.Kind <= Clause || n.Kind == MacroClause
}

// IsMacro reports whether n is to be replaced when macros are expanded.
func (n *Node) IsMacro() bool { return n.Kind >= MacroVar && n.Kind <= MacroClause }

// Operands gives the two sides of a SetOp.
func (n *Node) Operands() (left, right *Node) {
	if n.Kids[0].IsClause() {
		return n.Kids[1], n.Kids[2]
	}
	return n.Kids[0], n.Kids[1]
}

// Args gives the arguments of a Call, without the modifiers that follow them.
func (n *Node) Args() []*Node {
	for i, kid := range n.Kids {
		switch kid.Kind {
		case OrderBy, Limit, Syntax, WithinGroup, Filter, Over:
			return n.Kids[:i:i]
		}
	}
	return n.Kids
}

// Unparen strips the parentheses around an expression.
func (n *Node) Unparen() *Node {
	for n.Kind == Paren {
		n = n.Kids[0]
	}
	return n
}

// Unalias gives the expression of an Alias, and any other node itself.
func (n *Node) Unalias() *Node {
	if n.Kind == Alias {
		return n.Kids[0]
	}
	return n
}

// Items gives the elements of (a, b), (a) or [a, b], and any other node as a list of one.
func (n *Node) Items() []*Node {
	switch n.Kind {
	case Tuple, Paren, Array, List:
		return n.Kids
	}
	return []*Node{n}
}

// AliasName gives the ident that names an Alias, Table or CTE, or nil.
func (n *Node) AliasName() *Node {
	if n.Kind == Alias {
		return n.Kids[1]
	}
	if alias := n.Child(TableAlias); alias != nil && alias.Kids[0].Kind != Empty {
		return alias.Kids[0]
	}
	return nil
}

// Dotted joins the parts of a Name or Column with dots, without quotes. Of another node it gives the Text.
func (n *Node) Dotted() string {
	if n.Kind != Name && n.Kind != Column {
		return n.Text
	}
	parts := make([]string, len(n.Kids))
	for i, kid := range n.Kids {
		parts[i] = kid.Text
	}
	return strings.Join(parts, ".")
}

// HasWord reports whether Text holds the keyword: join.HasWord("LEFT"), setOp.HasWord("ALL").
func (n *Node) HasWord(word string) bool {
	for field := range strings.SplitSeq(n.Text, " ") {
		if field == word {
			return true
		}
	}
	return false
}

// CommentTexts gives the comments before and after the node, without their markers and outer spaces.
func (n *Node) CommentTexts() []string {
	if n.Comments == nil {
		return nil
	}
	texts := slices.Concat(n.Comments.Before, n.Comments.After)
	for i, text := range texts {
		switch {
		case strings.HasPrefix(text, "/*"):
			text = strings.TrimSuffix(text[2:], "*/")
		case strings.HasPrefix(text, "#"):
			text = text[1:]
		default:
			text = text[2:]
		}
		texts[i] = strings.TrimSpace(text)
	}
	return texts
}
