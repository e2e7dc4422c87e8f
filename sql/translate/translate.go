// Package translate rewrites a tree of one dialect so that it means the same in another.
//
// It goes through one neutral form, which is DuckDB's SQL: one pass reads a dialect into it, and another writes it out.
// What functions, operators and types mean is in tables of rules, two for each dialect. What needs more than a rule,
// such as the shape of a query, is code that asks what an engine can do and never which engine it is.
package translate

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/translate/internal/rules"
	"github.com/weftsql/weft/sql/types"
)

// Options say what to translate between.
type Options struct {
	From, To *dialect.Dialect
	Catalog  types.Catalog // optional: some constructs can be translated only when a column's type is known
	// KeepFolding has names stored as From would store them, with quotes where To would fold them otherwise. Without
	// it a name keeps its case and its quotes, and so folds as To folds it.
	KeepFolding bool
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
// dialect and itself it gives n. Macros stay, and so does the text of a statement that is no query, around the queries
// in it. Its error is an [*Error].
func Tree(n *ast.Node, opts Options) (translated *ast.Node, err error) {
	if opts.From.Name == opts.To.Name {
		return n, nil
	}
	defer func(written *ast.Node) {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			fault.From, fault.To = opts.From.Name, opts.To.Name
			translated, err = nil, fault.asWritten(written)
		default:
			panic(fault)
		}
	}(n)
	n = respell(n, opts)
	neutral := duckdb.Dialect()
	if opts.From.Name != neutral.Name {
		p := newPass(n, opts, opts.From, rules.Read)
		p.source, p.prepare, p.types.Neutral = opts.From, p.read, p.Translate
		p.toDuckDB = opts.To.Name == neutral.Name
		n = p.run()
	}
	if opts.To.Name != neutral.Name {
		p := newPass(n, opts, opts.To, rules.Write)
		p.source, p.prepare = neutral, p.write
		n = p.finish(p.run())
	}
	return n, nil
}

// asWritten names a function as the user did, and not as the neutral form does.
func (e *Error) asWritten(root *ast.Node) *Error {
	for n := range root.All() {
		if start, end := n.Range(); n.Kind == ast.Call && end > 0 && start == e.Start && end == e.End {
			e.Construct = describe(n)
		}
	}
	return e
}
