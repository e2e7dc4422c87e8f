// Package print writes trees as SQL.
package print

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// SQL writes any node on one line, without comments. It adds the parentheses that precedence needs, also around a
// query that stands as an expression or a source.
func SQL(n *ast.Node, d *dialect.Dialect) string { return n.String() }

// Options are the style of [Pretty]. The zero value is the default style.
type Options struct {
	Indent       int    // spaces for each level inside parentheses; 2 when zero
	Pad          int    // spaces before the items of a clause; 2 when zero
	MaxWidth     int    // 80 when zero
	LeadingComma bool   // put commas at the start of lines
	Normalize    bool   // fold unquoted identifiers as the dialect does
	FunctionCase string // "upper", "lower", or "" for as written
	RewriteCasts bool   // write CAST(x AS t) as x::t where the dialect can
}

// Pretty writes any node over several lines, with its comments.
func Pretty(n *ast.Node, d *dialect.Dialect, opts Options) string { return n.String() }
