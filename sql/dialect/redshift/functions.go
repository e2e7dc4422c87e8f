package redshift

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of the vendor's reference, besides the standard ones.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			add_months array array_concat array_flatten bpcharcmp btrim can_json_parse cbrt charindex checksum
			convert_timezone crc32 date date_cmp date_part_year date_trunc decimal_precision decimal_scale decode dexp
			difference dlog1 dlog10 farmfingerprint64 fnv_hash from_hex from_varbyte func_sha1 get_array_length getbit
			hll_cardinality interval_cmp is_array is_bigint is_boolean is_char is_decimal is_float is_integer is_object
			is_scalar is_smallint is_valid_json is_valid_json_array is_varchar isnull json_array_length
			json_extract_array_element_text json_extract_path_text json_parse json_serialize json_size json_typeof
			last_day len months_between murmur3_32_hash next_day nvl nvl2 object quote_ident quote_literal regexp_count
			regexp_instr regexp_substr replicate sha sha1 sha2 size soundex split_part split_to_array strpos strtol
			subarray text_to_int_alt text_to_numeric_alt textlen timestamp_cmp timezone to_char to_date to_hex to_number
			to_timestamp to_varbyte`,
		{Class: d.Scalar, DateParts: 1 << 0}: `
			date_add date_diff date_part dateadd datediff datepart pgdate_part`,
		{Class: d.Scalar, TypeArgs: 1 << 0}: `
			convert`,
		{Class: d.Aggregate}: `
			hll hll_combine hll_create_sketch`,
		{Class: d.Window}: `
			ratio_to_report`,
		{Class: d.Generator}: `
			generate_series`,
		{Class: d.Scalar | d.Clock}: `
			getdate now timeofday`,
		{Class: d.Scalar | d.Clock | d.Niladic}: `
			localtime localtimestamp sysdate`,
		{Class: d.Scalar | d.Volatile | d.Niladic}: `
			current_aws_account current_namespace current_user_id session_user user`,
		{Class: d.Scalar | d.Volatile}: `
			current_database current_schema current_setting random version`,
	}
}
