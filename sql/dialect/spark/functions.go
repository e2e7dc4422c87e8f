package spark

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of the vendor's reference, besides the standard ones. Databricks has them all too.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			acosh add_months aes_decrypt aggregate array array_append array_compact array_contains array_distinct
			array_except array_insert array_intersect array_join array_max array_min array_position array_prepend
			array_remove array_repeat array_size array_sort array_union arrays_overlap arrays_zip asinh assert_true
			atanh base64 bigint bin binary bit_count bit_get bit_length boolean bround btrim cardinality cbrt char
			collate collation contains conv convert_timezone crc32 csc date date_format date_from_unix_date date_part
			date_sub date_trunc datepart day dayname dayofmonth dayofweek dayofyear decimal decode double e element_at
			elt encode endswith equal_null exists expm1 factorial filter find_in_set flatten float forall format_number
			format_string from_csv from_json from_unixtime from_utc_timestamp from_xml get get_json_object getbit hash
			hex hour hypot if ifnull ilike instr int isnan isnotnull isnull json_array_length json_object_keys last_day
			lcase len levenshtein like locate log1p make_date make_dt_interval make_interval make_timestamp
			make_timestamp_ltz make_timestamp_ntz make_ym_interval map map_concat map_contains_key map_entries
			map_filter map_from_arrays map_from_entries map_keys map_values map_zip_with mask minute month monthname
			months_between named_struct nanvl negative next_day nullifzero nvl nvl2 parse_json parse_url pmod positive
			printf quarter raise_error reduce regexp regexp_count regexp_extract regexp_extract_all regexp_instr
			regexp_like regexp_substr rint rlike schema_of_csv schema_of_json sec second sentences sequence sha sha1
			sha2 shiftleft shiftright shiftrightunsigned signum size slice smallint sort_array soundex space split
			split_part startswith str_to_map string struct substring_index timestamp timestamp_micros timestamp_millis
			timestamp_seconds tinyint to_binary to_char to_csv to_date to_json to_number to_timestamp to_timestamp_ltz
			to_timestamp_ntz to_unix_timestamp to_utc_timestamp to_varchar transform transform_keys transform_values
			try_add try_divide try_element_at try_mod try_multiply try_parse_json try_subtract try_to_binary
			try_to_number try_to_timestamp try_variant_get typeof ucase unbase64 unhex unix_date unix_micros unix_millis
			unix_seconds url_decode url_encode variant_get weekday weekofyear width_bucket xpath xpath_int xpath_string
			xxhash64 year zeroifnull zip_with`,
		{Class: d.Scalar, DateParts: 1 << 0}: `
			date_add date_diff dateadd datediff timediff timestampadd timestampdiff`,
		{Class: d.Aggregate}: `
			any approx_count_distinct approx_percentile approx_top_k collect_list collect_set count_if count_min_sketch
			first histogram_numeric hll_sketch_agg hll_union_agg kurtosis last max_by mean min_by percentile
			percentile_approx skewness some std try_avg try_sum`,
		{Class: d.Generator}: `
			explode explode_outer inline inline_outer json_tuple posexplode posexplode_outer range read_files stack
			table_changes variant_explode variant_explode_outer window`,
		{Class: d.Scalar | d.Clock}: `
			curdate getdate localtimestamp now unix_timestamp`,
		{Class: d.Scalar | d.Volatile}: `
			current_catalog current_database current_schema current_timezone input_file_name monotonically_increasing_id
			rand randn random randstr session_user shuffle spark_partition_id uniform user uuid version`,
	}
}
