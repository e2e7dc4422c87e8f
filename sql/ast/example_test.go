package ast_test

import (
	"fmt"

	"github.com/weftsql/weft/sql/ast"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/parse"
	"github.com/weftsql/weft/sql/print"
)

func query(text string) *ast.Node {
	tree, err := parse.Query(text, parse.Options{Dialect: duckdb.Dialect()})
	if err != nil {
		panic(err)
	}
	return tree
}

func ExampleRewrite() {
	before := query("SELECT price * 2 FROM t")
	after := ast.Rewrite(before, func(n *ast.Node) *ast.Node {
		if n.Kind == ast.Column {
			return ast.NewBinary(n, "+", ast.NewInt(1))
		}
		return n
	})
	fmt.Println(print.SQL(before, duckdb.Dialect()))
	fmt.Println(print.SQL(after, duckdb.Dialect()))
	fmt.Println(before.Child(ast.From) == after.Child(ast.From))
	// Output:
	// SELECT price * 2 FROM t
	// SELECT (price + 1) * 2 FROM t
	// true
}

func ExampleEqual() {
	tree := query("SELECT SUM(CAST(a AS INT)) FROM t")
	fmt.Println(ast.Equal(tree, query("select sum(a::int) -- the total\nfrom t")))
	fmt.Println(ast.Equal(tree, query(`SELECT SUM(CAST("a" AS INT)) FROM t`)))
	// Output:
	// true
	// false
}

func ExampleNode_WithClause() {
	tree := query("SELECT a FROM t USING SAMPLE 10 ORDER BY a")
	tree = tree.WithClause(ast.New(ast.Limit, "", ast.NewInt(5)))
	tree = tree.WithClause(ast.New(ast.Where, "", ast.NewBool(true)))
	fmt.Println(print.SQL(tree, duckdb.Dialect()))
	// Output: SELECT a FROM t WHERE TRUE USING SAMPLE 10 ORDER BY a LIMIT 5
}
