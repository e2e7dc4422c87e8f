package trino

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of the vendor's reference, besides the standard ones. Athena has them too.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			all_match any_match array_distinct array_except array_first array_histogram array_intersect array_join
			array_last array_max array_min array_position array_remove array_sort array_union arrays_overlap at_timezone
			bit_count bitwise_and bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor cardinality
			cbrt codepoint combinations contains contains_sequence cosine_similarity crc32 date date_add date_diff
			date_format date_parse date_trunc day day_of_month day_of_week day_of_year dow doy e element_at filter
			flatten format format_datetime format_number from_base from_base64 from_base64url from_big_endian_64
			from_hex from_iso8601_date from_iso8601_timestamp from_unixtime from_unixtime_nanos from_utf8
			hamming_distance hmac_md5 hmac_sha256 hour human_readable_seconds if infinity is_finite is_infinite
			is_json_scalar is_nan json_array json_array_contains json_array_get json_array_length json_exists
			json_extract json_extract_scalar json_format json_object json_parse json_query json_size json_value
			last_day_of_month levenshtein_distance luhn_check map map_concat map_entries map_filter map_from_entries
			map_keys map_values map_zip_with millisecond minute month multimap_from_entries murmur3 nan ngrams
			none_match normalize parse_datetime parse_duration quarter reduce regexp_count regexp_extract
			regexp_extract_all regexp_like regexp_position regexp_split second sequence sha1 sha256 sha512 slice soundex
			split split_part split_to_map split_to_multimap starts_with strpos timezone_hour timezone_minute to_base
			to_base64 to_base64url to_big_endian_64 to_char to_date to_hex to_iso8601 to_milliseconds to_timestamp
			to_unixtime to_utf8 transform transform_keys transform_values trim_array truncate try typeof url_decode
			url_encode url_extract_fragment url_extract_host url_extract_parameter url_extract_path url_extract_port
			url_extract_protocol url_extract_query week week_of_year width_bucket with_timezone word_stem xxhash64 year
			year_of_week yow zip zip_with`,
		{Class: d.Aggregate}: `
			approx_distinct approx_most_frequent approx_percentile approx_set arbitrary bitwise_and_agg bitwise_or_agg
			bitwise_xor_agg checksum count_if geometric_mean histogram kurtosis map_agg map_union max_by merge min_by
			multimap_agg numeric_histogram qdigest_agg reduce_agg skewness tdigest_agg`,
		{Class: d.Generator}: `
			json_table table`,
		{Class: d.Scalar | d.Clock}: `
			now`,
		{Class: d.Scalar | d.Clock | d.Niladic}: `
			localtime localtimestamp`,
		{Class: d.Scalar | d.Volatile | d.Niladic}: `
			current_catalog current_path current_schema`,
		{Class: d.Scalar | d.Volatile}: `
			current_groups current_timezone rand random shuffle uuid version`,
	}
}
