package ast

import (
	"slices"
	"strconv"
)

// New makes a node. Nil children are left out, so that optional ones need no test.
func New(kind Kind, text string, kids ...*Node) *Node {
	if slices.Contains(kids, nil) {
		kids = slices.DeleteFunc(slices.Clone(kids), func(kid *Node) bool { return kid == nil })
	}
	return &Node{Kind: kind, Text: text, Kids: kids}
}

// NewIdent makes an identifier that is printed without quotes, unless it cannot be read so.
func NewIdent(name string) *Node { return New(Ident, name) }

// NewQuoted makes a quoted identifier.
func NewQuoted(name string) *Node { return &Node{Kind: Ident, Text: name, Flags: Quoted} }

// NewString makes a string literal.
func NewString(value string) *Node { return New(String, value) }

// NewInt makes a number literal.
func NewInt(value int) *Node { return New(Number, strconv.Itoa(value)) }

// NewBool makes TRUE or FALSE.
func NewBool(value bool) *Node {
	if value {
		return New(Bool, "TRUE")
	}
	return New(Bool, "FALSE")
}

// NewColumn makes a column reference from its identifiers.
func NewColumn(parts ...*Node) *Node { return New(Column, "", parts...) }

// NewCall makes a function call.
func NewCall(name string, args ...*Node) *Node { return New(Call, name, args...) }

// NewBinary makes left op right.
func NewBinary(left *Node, op string, right *Node) *Node { return New(Binary, op, left, right) }

// NewCast makes CAST(value AS typ).
func NewCast(value, typ *Node) *Node { return New(Cast, "CAST", value, typ) }

// NewAlias makes value AS name.
func NewAlias(value, name *Node) *Node { return New(Alias, "", value, name) }

// NewTable makes an item of FROM. The alias, an identifier, may be nil.
func NewTable(source, alias *Node) *Node {
	if alias != nil {
		alias = New(TableAlias, "", alias)
	}
	return New(Table, "", source, alias)
}

// NewSelect makes SELECT projections FROM table. The table may be nil.
func NewSelect(projections []*Node, table *Node) *Node {
	if table != nil {
		table = New(From, "", table)
	}
	return New(Select, "", New(Projections, "", projections...), table)
}

// Chain joins the operands that are not nil with a binary operator such as AND. It gives nil for none.
func Chain(op string, operands ...*Node) *Node {
	var chain *Node
	for _, operand := range operands {
		switch {
		case chain == nil:
			chain = operand
		case operand != nil:
			chain = NewBinary(chain, op, operand)
		}
	}
	return chain
}

// WithKids gives a copy of n with other children.
func (n *Node) WithKids(kids ...*Node) *Node {
	changed := *n
	changed.Kids = kids
	return &changed
}

// WithKid gives a copy of n with another child at position i.
func (n *Node) WithKid(i int, kid *Node) *Node {
	kids := slices.Clone(n.Kids)
	kids[i] = kid
	return n.WithKids(kids...)
}

// WithText gives a copy of n with another text.
func (n *Node) WithText(text string) *Node {
	changed := *n
	changed.Text = text
	return &changed
}

// WithFlags gives a copy of n with exactly these flags.
func (n *Node) WithFlags(flags Flags) *Node {
	changed := *n
	changed.Flags = flags
	return &changed
}

// At gives a copy of n with the span and comments of the node that it replaces.
func (n *Node) At(old *Node) *Node {
	changed := *n
	changed.Span, changed.Comments = old.Span, old.Comments
	return &changed
}

// Without gives a copy of n without its children of the kinds.
func (n *Node) Without(kinds ...Kind) *Node {
	return n.WithKids(slices.DeleteFunc(slices.Clone(n.Kids), func(kid *Node) bool {
		return slices.Contains(kinds, kid.Kind)
	})...)
}

// WithClause gives a copy of the query n with the clause, in place of one of the same kind or else at its place in
// the order of the kinds.
func (n *Node) WithClause(clause *Node) *Node {
	at := len(n.Kids)
	for i, kid := range slices.Backward(n.Kids) {
		switch {
		case kid.Kind == clause.Kind && kid.Kind != Clause:
			return n.WithKid(i, clause)
		case clause.Kind == With && (i > 0 || n.Kind != Subquery), kid.IsClause() && kid.rank() > clause.rank() && at == i+1:
			at = i
		}
	}
	return n.WithKids(slices.Insert(slices.Clone(n.Kids), at, clause)...)
}

// rank gives the kind of the clauses that a clause is written after, or among.
func (n *Node) rank() Kind {
	switch n.Kind {
	case MacroClause:
		return n.Last().Kind
	case Clause:
		switch n.Text {
		case "EXCLUDE":
			return Projections
		case "PREWHERE":
			return From
		case "START WITH", "CONNECT BY":
			return Where
		case "WITH TOTALS":
			return GroupBy
		case "USING SAMPLE":
			return Qualify
		case "CLUSTER", "DISTRIBUTE", "SORT BY", "INTERPOLATE", "LIMIT BY", "WITH ROLLUP":
			return OrderBy
		}
	}
	return n.Kind
}
