// Package databricks is the dialect of Databricks SQL, whose queries are those of Spark.
package databricks

import (
	"sync"

	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialect/spark"
)

// Dialect gives the dialect.
func Dialect() *dialect.Dialect { return build() }

var build = sync.OnceValue(func() *dialect.Dialect {
	d := *spark.Dialect()
	d.Name = "databricks"
	return &d
})
