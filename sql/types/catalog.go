// Package types infers the types of expressions and of a query's columns.
//
// A type is a node of kind Type in DuckDB's spelling, which is also the neutral form of package translate. Nil stands
// for a type that is not known: inference gives up rather than guess. A computed number has the right [Family], but
// its width is not tracked: it is BIGINT, DOUBLE, or DECIMAL without digits.
package types

import "github.com/weftsql/weft/sql/ast"

// Column is a column of a table or of a query.
type Column struct {
	Name string    // normalized, in the dialect of the query that reads it
	Type *ast.Node // nil when unknown
}

// Catalog gives all the columns of the table with a name, a node of kind Name, or nil when they are unknown.
type Catalog func(name *ast.Node) []Column
