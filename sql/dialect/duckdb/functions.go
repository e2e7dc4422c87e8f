package duckdb

import d "github.com/weftsql/weft/sql/dialect"

func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.HigherOrder}: `apply array_apply array_filter array_reduce array_transform columns filter list_apply list_filter list_reduce list_transform reduce`,
		{Class: d.Generator}:   `unnest unlist`,
	}
}
