package snowflake

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of the vendor's reference, besides the standard ones.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			acosh add_months array_append array_cat array_compact array_construct array_construct_compact array_contains
			array_distinct array_except array_flatten array_generate_range array_insert array_intersection array_max
			array_min array_position array_prepend array_remove array_remove_at array_reverse array_size array_slice
			array_sort array_to_string arrays_overlap arrays_to_object arrays_zip as_array as_binary as_boolean as_char
			as_date as_decimal as_double as_integer as_object as_real as_time as_timestamp_ltz as_timestamp_ntz
			as_timestamp_tz as_varchar asinh atanh base64_decode_binary base64_decode_string base64_encode bit_length
			bitand bitmap_bit_position bitmap_bucket_number bitmap_count bitnot bitor bitshiftleft bitshiftright bitxor
			booland boolnot boolor boolxor cbrt char charindex check_json check_xml collate collation compress contains
			convert_timezone date date_from_parts datefromparts day dayname dayofmonth dayofweek dayofweekiso dayofyear
			decode decompress_binary decompress_string div0 div0null editdistance endswith equal_null factorial filter
			get get_ignore_case get_path getbit greatest_ignore_nulls hash haversine hex_decode_binary hex_decode_string
			hex_encode hour iff ifnull ilike insert is_array is_binary is_boolean is_char is_date is_decimal is_double
			is_integer is_null_value is_object is_real is_time is_timestamp_ltz is_timestamp_ntz is_timestamp_tz
			is_varchar jarowinkler_similarity json_extract_path_text least_ignore_nulls len like map_cat
			map_contains_key map_delete map_insert map_keys map_pick map_size md5_binary md5_hex md5_number_lower64
			md5_number_upper64 minute month monthname months_between next_day nullifzero nvl nvl2 object_construct
			object_construct_keep_null object_delete object_insert object_keys object_pick parse_ip parse_json parse_url
			parse_xml previous_day quarter reduce regexp_count regexp_extract_all regexp_instr regexp_like regexp_substr
			regexp_substr_all regr_valx regr_valy rlike rtrimmed_length search second sha1 sha1_binary sha1_hex sha2
			sha2_binary sha2_hex soundex soundex_p123 space split split_part square st_area st_asgeojson st_astext
			st_aswkt st_contains st_distance st_dwithin st_intersects st_makepoint st_point st_x st_y startswith
			strip_null_value strtok strtok_to_array time time_from_parts time_slice timefromparts timestamp_from_parts
			timestamp_ltz_from_parts timestamp_ntz_from_parts timestamp_tz_from_parts timestampfromparts to_array
			to_binary to_boolean to_char to_date to_decfloat to_decimal to_double to_geography to_geometry to_json
			to_number to_numeric to_object to_time to_timestamp to_timestamp_ltz to_timestamp_ntz to_timestamp_tz
			to_varchar to_variant to_xml transform truncate try_base64_decode_binary try_base64_decode_string
			try_hex_decode_binary try_hex_decode_string try_parse_json try_to_binary try_to_boolean try_to_date
			try_to_decfloat try_to_decimal try_to_double try_to_geography try_to_geometry try_to_number try_to_numeric
			try_to_time try_to_timestamp try_to_timestamp_ltz try_to_timestamp_ntz try_to_timestamp_tz typeof unicode
			vector_cosine_similarity vector_inner_product vector_l1_distance vector_l2_distance week weekiso weekofyear
			width_bucket xmlget year yearofweek yearofweekiso zeroifnull`,
		{Class: d.Scalar, DateParts: 1 << 0}: `
			date_part date_trunc dateadd datediff extract timeadd timediff timestampadd timestampdiff`,
		{Class: d.Scalar, DateParts: 1 << 1}: `
			last_day`,
		{Class: d.Aggregate}: `
			approx_count_distinct approx_percentile approx_percentile_accumulate approx_percentile_combine approx_top_k
			approx_top_k_accumulate approx_top_k_combine approximate_jaccard_index approximate_similarity
			array_union_agg array_unique_agg arrayagg bitand_agg bitmap_construct_agg bitmap_or_agg bitor_agg bitxor_agg
			booland_agg boolor_agg boolxor_agg count_if hash_agg hll hll_accumulate hll_combine kurtosis max_by min_by
			minhash minhash_combine object_agg skew variance_pop variance_samp`,
		{Class: d.Window}: `
			conditional_change_event conditional_true_event ratio_to_report`,
		{Class: d.Generator}: `
			flatten generator result_scan split_to_table strtok_split_to_table table`,
		{Class: d.Scalar | d.Clock}: `
			getdate sysdate systimestamp`,
		{Class: d.Scalar | d.Clock | d.Niladic}: `
			localtime localtimestamp`,
		{Class: d.Scalar | d.Volatile}: `
			current_account current_database current_region current_role current_schema current_session current_version
			current_warehouse last_query_id normal random randstr seq1 seq2 seq4 seq8 uniform uuid_string zipf`,
	}
}
