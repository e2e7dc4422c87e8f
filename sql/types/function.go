package types

import (
	"strings"
	"sync"

	"github.com/weftsql/weft/sql/ast"
)

// results gives, for DuckDB's functions, the name of the result's type, or in lower case how it follows from the
// arguments.
var results = sync.OnceValue(func() map[string]string {
	return index(map[string]string{
		"BOOLEAN": `bool_and,bool_or,contains,starts_with,ends_with,prefix,suffix,regexp_matches,regexp_full_match,isnan,
			isinf,isfinite,list_contains,array_contains,list_has,list_has_any,list_has_all,map_contains,json_valid,json_exists`,
		"BIGINT": `count,count_if,countif,approx_count_distinct,row_number,rank,dense_rank,ntile,length,len,strlen,octet_length,
			char_length,array_length,json_array_length,strpos,instr,position,list_position,ascii,unicode,levenshtein,sign,
			date_diff,datediff,date_sub,year,quarter,month,week,day,hour,minute,second,dayofweek,dayofmonth,dayofyear,isodow,
			isoyear,weekofyear,epoch_us,epoch_ns,grouping,cardinality,bit_count,generate_subscripts`,
		"DOUBLE": `sqrt,cbrt,exp,ln,log,log2,log10,pow,power,pi,random,sin,cos,tan,asin,acos,atan,atan2,degrees,radians,epoch,
			stddev,stddev_pop,stddev_samp,variance,var_pop,var_samp,corr,covar_pop,covar_samp,percent_rank,cume_dist`,
		"VARCHAR": `lower,upper,trim,ltrim,rtrim,lpad,rpad,left,right,substr,substring,replace,reverse,translate,concat_ws,chr,
			md5,sha1,sha256,hex,to_base64,decode,split_part,regexp_replace,regexp_extract,strftime,dayname,monthname,format,
			printf,string_agg,listagg,group_concat,array_to_string,json_extract_string,json_type,typeof`,
		"BLOB":        "encode,from_hex,unhex,from_base64",
		"DATE":        "current_date,today,make_date,last_day",
		"TIME":        "make_time,localtime",
		"TIMESTAMP":   "make_timestamp,strptime,try_strptime,localtimestamp,current_localtimestamp",
		"TIMESTAMPTZ": "now,current_timestamp,get_current_timestamp,to_timestamp,make_timestamptz",
		"INTERVAL":    "age,to_years,to_months,to_weeks,to_days,to_hours,to_minutes,to_seconds,to_milliseconds,to_microseconds",
		"JSON": `json,to_json,json_extract,json_object,json_array,json_merge_patch,json_group_array,json_group_object,
			row_to_json,array_to_json`,
		"UUID":   "uuid,gen_random_uuid",
		"MAP":    "map,map_from_entries,map_concat",
		"STRUCT": "row,struct_pack,struct_insert",
		"first": `min,max,any_value,first,last,arg_max,arg_min,max_by,min_by,mode,quantile_disc,lag,lead,first_value,last_value,
			nth_value,nullif,abs,round,round_even,trunc,try,repeat,list_slice,list_sort,list_reverse,list_distinct,list_filter,
			list_concat,list_append,list_reverse_sort,list_intersect`,
		"second":    "cast_to_type,time_bucket,list_prepend",
		"common":    "coalesce,ifnull,greatest,least",
		"branches":  "if",
		"widened":   "sum,ceil,ceiling,floor",
		"averaged":  "avg,mean,median,quantile_cont",
		"element":   "unnest,list_extract,list_max,list_min,flatten",
		"list":      "array_agg,array,list,list_value",
		"texts":     "string_split,str_split,split,string_to_array,regexp_split_to_array,regexp_extract_all,json_keys",
		"mapped":    "list_transform",
		"series":    "generate_series,range",
		"truncated": "date_trunc,datetrunc",
		"part":      "date_part,datepart,extract",
		"rezoned":   "timezone",
		"joined":    "concat",
	})
})

func (in *Inference) call(n *ast.Node) *ast.Node {
	result, args := results()[strings.ToUpper(n.Text)], n.Args()
	switch {
	case result == "":
		return nil
	case result[0] <= 'Z':
		return named(result)
	case len(args) == 0:
		return nil
	case result == "common":
		return in.common(args)
	case result == "branches":
		return in.common(args[1:])
	case result == "texts":
		return listOf(named("VARCHAR"))
	case result == "part" && strings.EqualFold(args[0].Text, "epoch"):
		return named("DOUBLE")
	case result == "part":
		return named("BIGINT")
	case result == "second", result == "truncated", result == "rezoned", result == "mapped":
		return derived(result, in.Of(args[min(1, len(args)-1)]))
	}
	return derived(result, in.Of(args[0]))
}

// derived gives the type of a result that follows from the type of one argument.
func derived(how string, typ *ast.Node) *ast.Node {
	family := FamilyOf(typ)
	switch {
	case how == "element":
		return elementOf(typ)
	case how == "rezoned":
		return rezoned(typ)
	case how == "series" && family == Date:
		return listOf(named("TIMESTAMP"))
	case how == "list", how == "series", how == "mapped":
		return listOf(typ)
	case how == "truncated" && family == Date:
		return named("TIMESTAMP")
	case how == "joined" && family != List:
		return named("VARCHAR")
	case how == "widened" && family&(Int|Bool) != 0:
		return named("BIGINT")
	case how == "widened" && family == Decimal:
		return named("DECIMAL")
	case how == "averaged" && family&Number != 0:
		return named("DOUBLE")
	}
	return typ
}
