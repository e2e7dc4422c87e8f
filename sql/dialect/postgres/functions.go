package postgres

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of the vendor's reference, besides the standard ones.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			acosd acosh array array_append array_cat array_dims array_fill array_length array_lower array_ndims
			array_position array_positions array_prepend array_remove array_replace array_reverse array_sort
			array_to_json array_to_string array_to_tsvector array_upper asind asinh atan2d atand atanh bit_count
			bit_length btrim cardinality casefold cbrt convert convert_from convert_to cosd cotd date date_add date_bin
			date_part date_subtract date_trunc daterange decode div encode enum_first enum_last enum_range erf erfc
			factorial format gcd get_bit get_byte host inet_merge int4range int8range isempty isfinite json json_array
			json_array_length json_build_array json_build_object json_exists json_extract_path json_extract_path_text
			json_object json_populate_record json_query json_scalar json_serialize json_strip_nulls json_to_record
			json_typeof json_value jsonb_array_length jsonb_build_array jsonb_build_object jsonb_exists
			jsonb_extract_path jsonb_extract_path_text jsonb_insert jsonb_object jsonb_path_exists jsonb_path_match
			jsonb_path_query_array jsonb_path_query_first jsonb_populate_record jsonb_pretty jsonb_set jsonb_set_lax
			jsonb_strip_nulls jsonb_to_record jsonb_typeof justify_days justify_hours justify_interval lcm lower_inc
			lower_inf make_date make_interval make_time make_timestamp make_timestamptz masklen min_scale network
			normalize num_nonnulls num_nulls numrange parse_ident pg_typeof phraseto_tsquery plainto_tsquery quote_ident
			quote_literal quote_nullable range_merge regexp_count regexp_instr regexp_like regexp_match
			regexp_split_to_array regexp_substr row_to_json scale set_bit set_byte setweight sha224 sha256 sha384 sha512
			sind split_part starts_with string_to_array strpos tand timezone to_ascii to_bin to_char to_date to_hex
			to_json to_jsonb to_number to_oct to_timestamp to_tsquery to_tsvector trim_array trim_scale ts_headline
			ts_rank ts_rank_cd tsrange tstzrange unistr upper_inc upper_inf websearch_to_tsquery width_bucket xmlcomment
			xmlconcat xmlelement xmlforest xmlparse xmlserialize xpath xpath_exists`,
		{Class: d.Aggregate}: `
			json_agg json_agg_strict json_arrayagg json_object_agg json_objectagg jsonb_agg jsonb_agg_strict
			jsonb_object_agg range_agg range_intersect_agg xmlagg`,
		{Class: d.Generator}: `
			generate_series generate_subscripts json_array_elements json_array_elements_text json_each json_each_text
			json_object_keys json_populate_recordset json_table json_to_recordset jsonb_array_elements
			jsonb_array_elements_text jsonb_each jsonb_each_text jsonb_object_keys jsonb_path_query
			jsonb_populate_recordset jsonb_to_recordset regexp_matches regexp_split_to_table string_to_table xmltable`,
		{Class: d.Scalar | d.Clock}: `
			age clock_timestamp now statement_timestamp timeofday transaction_timestamp`,
		{Class: d.Scalar | d.Clock | d.Niladic}: `
			localtime localtimestamp`,
		{Class: d.Scalar | d.Volatile | d.Niladic}: `
			current_catalog current_role current_schema session_user system_user user`,
		{Class: d.Scalar | d.Volatile}: `
			array_sample array_shuffle current_database current_setting currval gen_random_uuid lastval nextval
			pg_backend_pid pg_sleep random random_normal setseed setval txid_current uuid_generate_v1 uuid_generate_v4
			uuidv4 uuidv7 version`,
	}
}
