// Package dialects finds a dialect by name.
package dialects

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weftsql/weft/sql/dialect"
	"github.com/weftsql/weft/sql/dialect/athena"
	"github.com/weftsql/weft/sql/dialect/bigquery"
	"github.com/weftsql/weft/sql/dialect/clickhouse"
	"github.com/weftsql/weft/sql/dialect/databricks"
	"github.com/weftsql/weft/sql/dialect/duckdb"
	"github.com/weftsql/weft/sql/dialect/mysql"
	"github.com/weftsql/weft/sql/dialect/postgres"
	"github.com/weftsql/weft/sql/dialect/redshift"
	"github.com/weftsql/weft/sql/dialect/snowflake"
	"github.com/weftsql/weft/sql/dialect/spark"
	"github.com/weftsql/weft/sql/dialect/trino"
	"github.com/weftsql/weft/sql/dialect/tsql"
)

var byName = map[string]func() *dialect.Dialect{
	"athena":     athena.Dialect,
	"bigquery":   bigquery.Dialect,
	"clickhouse": clickhouse.Dialect,
	"databricks": databricks.Dialect,
	"duckdb":     duckdb.Dialect, "motherduck": duckdb.Dialect, "ducklake": duckdb.Dialect,
	"mysql": mysql.Dialect, "mariadb": mysql.Dialect,
	"postgres": postgres.Dialect, "postgresql": postgres.Dialect, "gcp_postgres": postgres.Dialect,
	"redshift":  redshift.Dialect,
	"snowflake": snowflake.Dialect,
	"spark":     spark.Dialect, "hive": spark.Dialect, "spark2": spark.Dialect,
	"trino": trino.Dialect, "presto": trino.Dialect,
	"tsql": tsql.Dialect, "mssql": tsql.Dialect, "azuresql": tsql.Dialect, "fabric": tsql.Dialect, "sqlserver": tsql.Dialect,
}

var strategies = map[string]dialect.Case{
	"case_insensitive": dialect.CaseInsensitive,
	"lowercase":        dialect.Lowercase,
	"uppercase":        dialect.Uppercase,
	"case_sensitive":   dialect.CaseSensitive,
}

// Names lists the names that Lookup takes, aliases included.
func Names() []string { return slices.Sorted(maps.Keys(byName)) }

// Lookup finds a dialect by a name in any case, which settings may follow:
// "snowflake, normalization_strategy=case_sensitive". The empty name is DuckDB.
func Lookup(spec string) (*dialect.Dialect, error) {
	name, settings, _ := strings.Cut(strings.ToLower(spec), ",")
	if name = strings.TrimSpace(name); name == "" {
		name = "duckdb"
	}
	find, ok := byName[name]
	if !ok {
		return nil, fmt.Errorf("unknown dialect %q: the dialects are %s", name, strings.Join(Names(), ", "))
	}
	d := find()
	for setting := range strings.SplitSeq(settings, ",") {
		key, value, _ := strings.Cut(setting, "=")
		switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); key {
		case "", "version": // the grammar is that of all versions
		case "normalization_strategy":
			changed := *d
			if changed.Case, ok = strategies[value]; !ok {
				return nil, fmt.Errorf("unknown normalization_strategy %q: the strategies are %s",
					value, strings.Join(slices.Sorted(maps.Keys(strategies)), ", "))
			}
			d = &changed
		default:
			return nil, fmt.Errorf("unknown dialect setting %q", key)
		}
	}
	return d, nil
}
