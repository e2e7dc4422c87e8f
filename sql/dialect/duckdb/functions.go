package duckdb

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of duckdb_functions(), and the few that its parser knows by name.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			acosh add age aggregate alias apply array array_aggr array_aggregate array_append array_apply array_cat
			array_concat array_contains array_cosine_distance array_cosine_similarity array_cross_product array_distance
			array_distinct array_dot_product array_extract array_filter array_grade_up array_has array_has_all
			array_has_any array_indexof array_inner_product array_intersect array_length array_negative_dot_product
			array_negative_inner_product array_pop_back array_pop_front array_position array_prepend array_push_back
			array_push_front array_reduce array_resize array_reverse array_reverse_sort array_select array_slice
			array_sort array_to_json array_to_string array_to_string_comma_default array_transform array_unique
			array_value array_where array_zip asinh atanh bar base64 bin bit_count bit_length bit_position bitstring
			can_cast_implicitly cardinality cast_to_type cbrt century col_description columns combine constant_or_null
			contains create_sort_key current_catalog current_role damerau_levenshtein date date_add date_diff date_part
			date_sub date_trunc datediff datepart datesub datetrunc day dayname dayofmonth dayofweek dayofyear
			days_in_month decade decode divide editdist3 element_at encode ends_with enum_code enum_first enum_last
			enum_range enum_range_boundary epoch epoch_ms epoch_ns epoch_us equi_width_bins era error even factorial
			fdiv filter finalize flatten fmod format format_bytes format_pg_type format_type formatreadabledecimalsize
			formatreadablesize from_base64 from_binary from_hex from_json from_json_strict gamma gcd generate_series
			get_bit get_block_size get_type grade_up greatest_common_divisor hamming hash hex hour icu_sort_key if
			ifnull ilike_escape inet_client_addr inet_client_port inet_server_addr inet_server_port instr
			is_histogram_other_bin isfinite isinf isnan isodow isoyear jaccard jaro_similarity jaro_winkler_similarity
			json json_array json_array_length json_contains json_deserialize_sql json_exists json_extract
			json_extract_path json_extract_path_text json_extract_string json_keys json_merge_patch json_object
			json_pretty json_quote json_serialize_plan json_serialize_sql json_structure json_transform
			json_transform_strict json_type json_valid json_value julian last_day lcase lcm least_common_multiple
			left_grapheme len length_grapheme levenshtein lgamma like_escape list_aggr list_aggregate list_any_value
			list_append list_apply list_approx_count_distinct list_avg list_bit_and list_bit_or list_bit_xor
			list_bool_and list_bool_or list_cat list_concat list_contains list_cosine_distance list_cosine_similarity
			list_count list_distance list_distinct list_dot_product list_element list_entropy list_extract list_filter
			list_first list_grade_up list_has list_has_all list_has_any list_histogram list_indexof list_inner_product
			list_intersect list_kurtosis list_kurtosis_pop list_last list_mad list_max list_median list_min list_mode
			list_negative_dot_product list_negative_inner_product list_pack list_position list_prepend list_product
			list_reduce list_resize list_reverse list_reverse_sort list_select list_sem list_skewness list_slice
			list_sort list_stddev_pop list_stddev_samp list_string_agg list_sum list_transform list_unique list_value
			list_var_pop list_var_samp list_where list_zip make_date make_time make_timestamp make_timestamp_ms
			make_timestamp_ns make_timestamptz make_type map map_concat map_contains map_contains_entry
			map_contains_value map_entries map_extract map_extract_value map_from_entries map_keys map_to_pg_oid
			map_values md5_number md5_number_lower md5_number_upper microsecond millennium millisecond minute mismatches
			month monthname multiply nanosecond nextafter nfc_normalize normalized_interval not_ilike_escape
			not_like_escape obj_description ord parse_dirname parse_dirpath parse_duckdb_log_message parse_filename
			parse_formatted_bytes parse_path prefix printf quarter range reduce regexp_escape regexp_extract
			regexp_extract_all regexp_full_match regexp_matches regexp_split_to_array remap_struct replace_type
			right_grapheme round_even roundbankers row_to_json second session_user set_bit sha1 sha256 shobj_description
			signbit split split_part st_asbinary st_astext st_aswkb st_aswkt st_crs st_geomfromwkb st_intersects_extent
			st_setcrs starts_with str_split str_split_regex strftime string_split string_split_regex string_to_array
			strip_accents strlen strpos strptime struct_concat struct_contains struct_extract struct_extract_at
			struct_has struct_indexof struct_insert struct_keys struct_pack struct_position struct_update struct_values
			substring_grapheme subtract suffix switch time_bucket timetz_byte_comparable timezone timezone_hour
			timezone_minute to_base to_base64 to_binary to_centuries to_days to_decades to_hex to_hours to_json
			to_microseconds to_millennia to_milliseconds to_minutes to_months to_quarters to_seconds to_timestamp
			to_weeks to_years try try_strptime typeof ucase unbin unhex unicode union_extract union_tag union_value
			unpack unpivot_list url_decode url_encode user uuid_extract_timestamp uuid_extract_version variant_extract
			variant_normalize variant_to_parquet_variant variant_typeof vector_type week weekday weekofyear xor year
			yearweek`,
		{Class: d.Aggregate}: `
			approx_count_distinct approx_quantile approx_top_k arbitrary arg_max arg_max_null arg_max_nulls_last arg_min
			arg_min_null arg_min_nulls_last argmax argmin bitstring_agg count_if count_star countif entropy favg first
			fsum geomean geometric_mean group_concat histogram histogram_exact json_group_array json_group_object
			json_group_structure kahan_sum kurtosis kurtosis_pop last list mad max_by mean min_by product quantile
			quantile_cont quantile_disc reservoir_quantile sem skewness sum_no_overflow sumkahan wavg weighted_avg`,
		{Class: d.Window}: `
			fill rank_dense`,
		{Class: d.Generator}: `
			arrow_scan arrow_scan_dumb checkpoint disable_logging disable_profiling duckdb_approx_database_count
			duckdb_columns duckdb_connection_count duckdb_constraints duckdb_coordinate_systems duckdb_databases
			duckdb_dependencies duckdb_extensions duckdb_external_file_cache duckdb_functions duckdb_indexes
			duckdb_keywords duckdb_log_contexts duckdb_logs duckdb_logs_parsed duckdb_memory duckdb_optimizers
			duckdb_prepared_statements duckdb_profiling_settings duckdb_schemas duckdb_secret_types duckdb_secrets
			duckdb_sequences duckdb_settings duckdb_table_sample duckdb_tables duckdb_temporary_files duckdb_types
			duckdb_variables duckdb_views enable_logging enable_profiling force_checkpoint generate_subscripts glob
			histogram_values icu_calendar_names json_each json_execute_serialized_sql json_tree pandas_scan
			parquet_bloom_probe parquet_file_metadata parquet_full_metadata parquet_kv_metadata parquet_metadata
			parquet_scan parquet_schema pragma_collations pragma_database_size pragma_metadata_info pragma_platform
			pragma_show pragma_storage_info pragma_table_info pragma_user_agent pragma_version python_map_function query
			query_table read_blob read_csv read_csv_auto read_duckdb read_json read_json_auto read_json_objects
			read_json_objects_auto read_ndjson read_ndjson_auto read_ndjson_objects read_parquet read_text
			regexp_split_to_table repeat_row seq_scan sniff_csv summary test_all_types test_vector_types
			truncate_duckdb_logs unlist unnest which_secret`,
		{Class: d.Scalar | d.Clock}: `
			ago current_localtime current_localtimestamp get_current_time get_current_timestamp now today
			transaction_timestamp`,
		{Class: d.Scalar | d.Volatile}: `
			current_connection_id current_database current_query current_query_id current_schema current_schemas
			current_setting current_transaction_id currval gen_random_uuid getenv getvariable in_search_path nextval
			random setseed sleep_ms stats txid_current uuid uuidv4 uuidv7 version write_log`,
		{Class: d.Scalar | d.Clock | d.Niladic}: `
			localtime localtimestamp`,
		{Class: d.Scalar | d.Volatile | d.Niladic}: `
			current_catalog current_role current_schema session_user`,
		{Class: d.HigherOrder}: `
			apply array_apply array_filter array_reduce array_transform columns filter list_apply list_filter
			list_reduce list_transform reduce`,
	}
}
