package dialects_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialects"
)

func ExampleLookup() {
	for _, spec := range []string{"snowflake", "Snowflake, normalization_strategy = case_sensitive", "postgres", "presto"} {
		d, err := dialects.Lookup(spec)
		if err != nil {
			panic(err)
		}
		fmt.Println(d.Name, d.Normalize("Plain", false), d.Normalize("Quoted", true))
	}
	// Output:
	// snowflake PLAIN Quoted
	// snowflake Plain Quoted
	// postgres plain Quoted
	// trino plain quoted
}

func TestLookupRefuses(t *testing.T) {
	for spec, want := range map[string]string{
		"oracle":                            "unknown dialect",
		"duckdb, normalization_strategy=up": "the strategies are",
		"duckdb, speed=high":                "unknown dialect setting",
	} {
		if _, err := dialects.Lookup(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestFunctions(t *testing.T) {
	for _, c := range []struct {
		dialect, function string
		want              dialect.Class
	}{
		{"duckdb", "Arg_Max", dialect.Aggregate},
		{"duckdb", "unnest", dialect.Generator},
		{"duckdb", "generate_series", dialect.Scalar},
		{"duckdb", "uuid", dialect.Scalar | dialect.Volatile},
		{"duckdb", "now", dialect.Scalar | dialect.Clock},
		{"duckdb", "my_own", 0},
		{"postgres", "generate_series", dialect.Generator},
		{"databricks", "explode", dialect.Generator},
		{"athena", "row_number", dialect.Window},
		{"clickhouse", "arrayJoin", dialect.Generator},
		{"clickhouse", "uniqArrayIf", dialect.Aggregate},
		{"clickhouse", "lowerIf", 0},
	} {
		d, err := dialects.Lookup(c.dialect)
		if err != nil {
			t.Fatal(err)
		}
		if got := d.Function(c.function).Class; got != c.want {
			t.Errorf("%s: %s is of class %b, want %b", c.dialect, c.function, got, c.want)
		}
	}
}
