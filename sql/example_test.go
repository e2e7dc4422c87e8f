package sql_test

import (
	"errors"
	"fmt"

	"github.com/weftsql/weft/sql"
	"github.com/weftsql/weft/sql/translate"
)

func ExampleTranspile() {
	query, err := sql.Transpile("SELECT IFF(paid, payload:ship.city::VARCHAR, 'none') AS city FROM orders ORDER BY day DESC", "snowflake", "duckdb")
	if err != nil {
		panic(err)
	}
	fmt.Println(query)
	// Output:
	// SELECT
	//   CASE
	//     WHEN paid THEN json_extract_string(payload, '$.ship.city')
	//     ELSE 'none'
	//   END AS city
	// FROM orders
	// ORDER BY
	//   day DESC NULLS FIRST
}

func ExampleTranspile_untranslatable() {
	text := "SELECT FARM_FINGERPRINT(name) FROM people"
	_, err := sql.Transpile(text, "bigquery", "postgres")
	if fault, ok := errors.AsType[*translate.Error](err); ok {
		fmt.Println(text[fault.Start:fault.End])
		fmt.Println(fault)
	}
	// Output:
	// FARM_FINGERPRINT(name)
	// cannot translate function FARM_FINGERPRINT from bigquery to postgres: no other engine gives the same values
}

func ExampleFormat() {
	query, err := sql.Format("select a, b from t where a > 1", "postgres")
	if err != nil {
		panic(err)
	}
	fmt.Println(query)
	// Output:
	// SELECT
	//   a,
	//   b
	// FROM t
	// WHERE
	//   a > 1
}

func ExampleTables() {
	fmt.Println(sql.Tables("WITH recent AS (FROM Shop.Orders) SELECT * FROM recent JOIN shop.people USING (id)", "duckdb"))
	// Output: [shop.orders shop.people] <nil>
}

func ExampleParse() {
	fmt.Println(sql.Parse("SELECT 1 + 2", "mysql"))
	// Output: (Script (Select (Projections (Binary + (Number 1) (Number 2))))) <nil>
}
