package token_test

import (
	"fmt"

	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/token"
)

func ExampleList_Scan() {
	var list token.List
	if err := list.Scan(`select 'it''s' || "é" -- why`, duckdb.Dialect(), false); err != nil {
		panic(err)
	}
	for _, t := range list.Tokens {
		fmt.Printf("%q %q\n", t.Upper, t.Value)
	}
	fmt.Println(len(list.Comments), "comment")
	// Output:
	// "SELECT" "select"
	// "" "it's"
	// "||" "||"
	// "" "é"
	// "" ""
	// 1 comment
}
