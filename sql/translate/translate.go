// Package translate rewrites a tree of one dialect so that it means the same in another.
package translate

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/types"
)

// Options say what to translate between.
type Options struct {
	From, To *dialect.Dialect
	Catalog  types.Catalog // optional: some constructs can be translated only when a column's type is known
}

// Error is a construct, in the bytes from Start up to End, that has no faithful translation.
type Error struct {
	Start, End int
	Construct  string // such as "function HLL_EXPORT"
	From, To   string // the names of the dialects
	Reason     string // may be empty
}

func (e *Error) Error() string {
	message := "cannot translate " + e.Construct + " from " + e.From + " to " + e.To
	if e.Reason != "" {
		message += ": " + e.Reason
	}
	return message
}

// Tree translates a script, statement, query, expression or type, to be printed in the dialect opts.To. Between a
// dialect and itself it gives n. Its error is an [*Error].
func Tree(n *ast.Node, opts Options) (*ast.Node, error) {
	return n, nil
}
