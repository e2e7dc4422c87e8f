// Package athena is the dialect of Amazon Athena, whose queries are those of Trino.
package athena

import (
	"sync"

	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialect/trino"
)

// Dialect gives the dialect.
func Dialect() *dialect.Dialect { return build() }

var build = sync.OnceValue(func() *dialect.Dialect {
	d := *trino.Dialect()
	d.Name = "athena"
	return &d
})
