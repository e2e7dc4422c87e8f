// Package dialect describes how engines' SQL differs, as tables and flags. Each engine has a package below this one,
// and package dialects finds them by name.
package dialect

import (
	"strings"
	"sync"

	"github.com/weftsql/weft/sql/ast"
)

// Dialect is one engine's SQL. It is read-only once built, and safe to share.
type Dialect struct {
	Name        string
	Case        Case
	Functions   Functions
	Scoping     Scoping
	Combinators []string // suffixes, in upper case, that make one aggregate of another
	Grammar

	words    map[string]Word
	rules    [places]map[string][]Rule
	reserved func() map[string]bool
}

// Define gives a function that builds the dialect when it is first called. The grammar adds to what all dialects share.
func Define(describe func() Dialect) func() *Dialect {
	return sync.OnceValue(func() *Dialect {
		d := describe()
		d.indexWords()
		d.indexRules()
		return &d
	})
}

// Case is how an engine matches identifiers.
type Case uint8

// The ways of matching identifiers.
const (
	CaseInsensitive Case = iota // quoted or not, case does not count
	Lowercase                   // unquoted names fold to lower case
	Uppercase                   // unquoted names fold to upper case
	CaseSensitive               // nothing folds
)

// Normalize gives the form in which two spellings of one name are the same string.
func (d *Dialect) Normalize(name string, quoted bool) string {
	switch {
	case d.Case == CaseInsensitive, d.Case == Lowercase && !quoted:
		return strings.ToLower(name)
	case d.Case == Uppercase && !quoted:
		return strings.ToUpper(name)
	}
	return name
}

// NameOf gives the normalized name of an identifier node.
func (d *Dialect) NameOf(ident *ast.Node) string {
	return d.Normalize(ident.Text, ident.Has(ast.Quoted))
}

// NormalizeTree normalizes every identifier in a tree, but for those whose case the engine would miss.
func (d *Dialect) NormalizeTree(n *ast.Node) *ast.Node {
	if n.Kind == ast.Ident {
		if name := d.NameOf(n); name != n.Text {
			return n.WithText(name)
		}
	}
	if d.KeepsCase(n) {
		return n
	}
	return n.MapKids(d.NormalizeTree)
}

// KeepsCase reports whether a node is a qualified table name in a dialect where the case of those counts.
func (d *Dialect) KeepsCase(n *ast.Node) bool {
	return d.Has(CasedTables) && n.Kind == ast.Name && len(n.Kids) > 1
}
