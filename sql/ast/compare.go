package ast

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
)

// cosmetic are the flags that record only how something was spelled.
const cosmetic = Chained | Joint | Spelled | Shorthand | Raw

// Equal reports whether two trees are the same but for spans, comments, the case of keywords and function names, and
// other spelling. Identifiers are compared exactly: normalize them first to ignore their case.
func Equal(a, b *Node) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	return bytes.Equal(AppendCanonical(nil, a), AppendCanonical(nil, b))
}

// Hash gives a digest that is the same for trees that are [Equal].
func Hash(n *Node) [sha256.Size]byte { return sha256.Sum256(AppendCanonical(nil, n)) }

// AppendCanonical appends bytes that are the same for two trees exactly when they are [Equal].
func AppendCanonical(out []byte, n *Node) []byte {
	out = AppendHead(out, n)
	for _, kid := range n.Kids {
		out = AppendCanonical(out, kid)
	}
	return out
}

// AppendHead appends the canonical bytes of n itself and its number of children, for a caller that serialises the
// children in its own way.
func AppendHead(out []byte, n *Node) []byte {
	out = append(out, byte(n.Kind))
	out = binary.AppendUvarint(out, uint64(n.Flags&^cosmetic))
	out = binary.AppendUvarint(out, uint64(len(n.Kids)))
	if n.Has(Gap) {
		return out
	}
	out = binary.AppendUvarint(out, uint64(len(n.Text)))
	start := len(out)
	out = append(out, n.Text...)
	if n.ignoresCase() {
		for i, c := range out[start:] {
			if 'a' <= c && c <= 'z' {
				out[start+i] = c - 'a' + 'A'
			}
		}
	}
	return out
}

func (n *Node) ignoresCase() bool {
	switch n.Kind {
	case Call, MacroCall, Type, Number:
		return !n.Has(Quoted)
	}
	return n.Has(Caseless)
}

// String shows the tree for tests and debugging: (Binary + (Number 1) (Number 2)).
func (n *Node) String() string {
	if n == nil {
		return "nil"
	}
	var out strings.Builder
	n.dump(&out)
	return out.String()
}

func (n *Node) dump(out *strings.Builder) {
	out.WriteString("(" + n.Kind.String())
	if n.Text != "" {
		out.WriteString(" " + n.Text)
	}
	if flags := n.Flags &^ cosmetic; flags != 0 {
		fmt.Fprintf(out, " #%x", uint32(flags))
	}
	for _, kid := range n.Kids {
		out.WriteByte(' ')
		kid.dump(out)
	}
	out.WriteByte(')')
}
