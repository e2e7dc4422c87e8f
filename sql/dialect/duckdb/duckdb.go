// Package duckdb is the SQL of DuckDB.
package duckdb

import (
	"sync"

	"github.com/weftsql/weft/sql/dialect"
)

// Dialect gives the dialect.
func Dialect() *dialect.Dialect { return build() }

var build = sync.OnceValue(func() *dialect.Dialect {
	return &dialect.Dialect{Name: "duckdb", Functions: dialect.NewFunctions()}
})
