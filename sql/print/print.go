// Package print writes trees as SQL. It owns only spelling: a tree means the same in whichever dialect it is printed
// only if it uses nothing that the dialects disagree on.
package print

import (
	"cmp"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
)

// SQL writes any node on one line, without comments. It adds the parentheses that precedence needs, also around a
// query that stands as an expression or a source.
func SQL(n *ast.Node, d *dialect.Dialect) string {
	p := printer{Dialect: d, flat: true, compact: true, out: make([]byte, 0, 128)}
	p.node(n)
	return string(p.out)
}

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

// Pretty writes any node over several lines, with its comments. It ends without a line break, and perhaps in a comment.
func Pretty(n *ast.Node, d *dialect.Dialect, opts Options) string {
	opts.Indent, opts.Pad, opts.MaxWidth = cmp.Or(opts.Indent, 2), cmp.Or(opts.Pad, 2), cmp.Or(opts.MaxWidth, 80)
	p := printer{Dialect: d, style: opts}
	p.node(n)
	p.flushComments()
	return string(p.out)
}
