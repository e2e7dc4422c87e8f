package parse_test

import (
	"errors"
	"fmt"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/parse"
)

func ExampleQuery() {
	query, err := parse.Query("SELECT a, sum(b) AS total FROM t GROUP BY a", parse.Options{Dialect: duckdb.Dialect()})
	if err != nil {
		panic(err)
	}
	for _, projection := range query.KidsOf(ast.Projections) {
		fmt.Println(projection)
	}
	// Output:
	// (Column (Ident a))
	// (Alias (Call sum (Column (Ident b))) (Ident total))
}

func ExampleError() {
	_, err := parse.Query("SELECT a FROM WHERE b", parse.Options{Dialect: duckdb.Dialect()})
	if fault, ok := errors.AsType[*parse.Error](err); ok {
		fmt.Println(fault.Start, fault.End, fault.Message)
	}
	// Output: 14 19 syntax error: expected a table, found "WHERE"
}
