package bigquery

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of the vendor's reference, besides the standard ones.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			acosh array array_concat array_first array_includes array_last array_length array_reverse array_slice
			array_to_string asinh atanh bit_count bool byte_length cbrt code_points_to_bytes code_points_to_string
			collate contains_substr cosine_distance coth csc csch date date_add date_bucket date_from_unix_date date_sub
			datetime datetime_add datetime_bucket datetime_sub div edit_distance ends_with error euclidean_distance
			farm_fingerprint float64 format format_date format_datetime format_time format_timestamp from_base32
			from_base64 from_hex generate_array generate_date_array generate_range_array generate_timestamp_array
			ieee_divide if iferror ifnull instr int64 is_inf is_nan iserror json_array json_array_append
			json_array_insert json_extract json_extract_array json_extract_scalar json_extract_string_array json_keys
			json_object json_query json_query_array json_remove json_set json_strip_nulls json_type json_value
			json_value_array justify_days justify_hours justify_interval lax_bool lax_float64 lax_int64 lax_string
			make_interval normalize normalize_and_casefold nullifzero offset ordinal parse_bignumeric parse_date
			parse_datetime parse_json parse_numeric parse_time parse_timestamp range range_bucket range_contains
			range_end range_intersect range_overlaps range_start regexp_contains regexp_extract regexp_extract_all
			regexp_instr regexp_substr safe_add safe_convert_bytes_to_string safe_divide safe_multiply safe_negate
			safe_offset safe_ordinal safe_subtract search sec sech sha1 sha256 sha512 soundex split st_area st_asgeojson
			st_astext st_buffer st_centroid st_contains st_distance st_dwithin st_geogfromgeojson st_geogfromtext
			st_geogpoint st_intersects st_length st_within st_x st_y starts_with string strpos struct time time_add
			time_sub timestamp timestamp_add timestamp_bucket timestamp_micros timestamp_millis timestamp_seconds
			timestamp_sub to_base32 to_base64 to_code_points to_hex to_json to_json_string typeof unicode unix_date
			unix_micros unix_millis unix_seconds zeroifnull`,
		{Class: d.Scalar, DateParts: 1 << 1}: `
			date_trunc datetime_trunc last_day time_trunc timestamp_trunc`,
		{Class: d.Scalar, DateParts: 1 << 2}: `
			date_diff datetime_diff time_diff timestamp_diff`,
		{Class: d.Aggregate}: `
			approx_count_distinct approx_quantiles approx_top_count approx_top_sum array_concat_agg countif logical_and
			logical_or max_by min_by st_centroid_agg st_union_agg`,
		{Class: d.Generator}: `
			appends changes external_query gap_fill range_sessionize vector_search`,
		{Class: d.Scalar | d.Clock | d.Niladic}: `
			current_datetime`,
		{Class: d.Scalar | d.Volatile}: `
			generate_uuid rand session_user`,
	}
}
