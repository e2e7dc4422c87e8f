// Package parse reads SQL into trees.
package parse

import (
	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/token"
)

// Options say how to read a text.
type Options struct {
	Dialect   *dialect.Dialect
	Templates bool // read macros, MODEL headers and Jinja blocks
}

// Error is a fault in the bytes from Start up to End.
type Error = token.Error

// The limits beyond which a text is refused, so that no code that walks a tree can run out of stack.
const (
	MaxDepth = 1000    // of expressions, queries and tables within each other
	MaxChain = 100_000 // of operators, or of queries, in one chain such as a OR b OR c
)

// Script reads statements separated by semicolons into a node of kind Script.
func Script(text string, opts Options) (*ast.Node, error) {
	return run(text, opts, (*parser).script)
}

// Query reads one query.
func Query(text string, opts Options) (*ast.Node, error) {
	return run(text, opts, (*parser).wholeQuery)
}

// Expr reads one expression, which may have an alias.
func Expr(text string, opts Options) (*ast.Node, error) {
	return run(text, opts, (*parser).item)
}

// Type reads one type.
func Type(text string, opts Options) (*ast.Node, error) {
	return run(text, opts, (*parser).dataType)
}

// Name reads one dotted name, such as a table's.
func Name(text string, opts Options) (*ast.Node, error) {
	return run(text, opts, (*parser).tableName)
}

// PropertyValue reads the value of the named property, as a header does.
//
// A value is an expression, so a bare word is a Column, (a) is a Paren, (a, b) a Tuple, [a] and ARRAY[a] an Array
// (see [ast.Node.Items]), k = v a Binary, k := v a NamedArg and not_null(columns := a) a Call. The exceptions:
//
//   - name and model are a Name (or a String, or a macro);
//   - kind is a Props (or a String, or a macro);
//   - columns is a Tuple of ColumnDef, unless no item has a type;
//   - time_data_type is a Type;
//   - when_matched is a List of MergeWhen;
//   - a date or time without quotes, such as 2024-01-01, is a String.
func PropertyValue(name, text string, opts Options) (*ast.Node, error) {
	return run(text, opts, func(p *parser) *ast.Node { return p.propertyValue(name) })
}
