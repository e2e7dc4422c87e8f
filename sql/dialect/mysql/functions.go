package mysql

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of the vendor's reference, besides the standard ones.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			adddate addtime aes_decrypt aes_encrypt bin bin_to_uuid bit_count bit_length char charset coercibility
			collation compress conv convert_tz crc32 date date_add date_format date_sub datediff day dayname dayofmonth
			dayofweek dayofyear elt export_set field find_in_set format from_base64 from_days from_unixtime hex hour if
			ifnull inet6_aton inet6_ntoa inet_aton inet_ntoa insert instr interval is_ipv4 is_ipv6 is_uuid isnull
			json_array json_array_append json_array_insert json_contains json_contains_path json_depth json_extract
			json_insert json_keys json_length json_merge json_merge_patch json_merge_preserve json_object json_overlaps
			json_pretty json_quote json_remove json_replace json_search json_set json_type json_unquote json_valid
			json_value last_day lcase locate make_set makedate maketime microsecond mid minute month monthname oct ord
			period_add period_diff quarter quote regexp_instr regexp_like regexp_substr sec_to_time second sha sha1 sha2
			soundex space str_to_date strcmp subdate substring_index subtime time time_format time_to_sec timediff
			timestamp to_base64 to_days to_seconds truncate ucase uncompress unhex uuid_to_bin values week weekday
			weekofyear weight_string year yearweek`,
		{Class: d.Scalar, DateParts: 1 << 0}: `
			timestampadd timestampdiff`,
		{Class: d.Scalar, TypeArgs: 1 << 1}: `
			convert`,
		{Class: d.Scalar, TypeArgs: 1 << 0}: `
			get_format`,
		{Class: d.Aggregate}: `
			group_concat json_arrayagg json_objectagg std`,
		{Class: d.Generator}: `
			json_table`,
		{Class: d.Scalar | d.Clock}: `
			curdate curtime now sysdate unix_timestamp`,
		{Class: d.Scalar | d.Clock | d.Niladic}: `
			localtime localtimestamp utc_date utc_time utc_timestamp`,
		{Class: d.Scalar | d.Volatile}: `
			connection_id current_role database found_rows last_insert_id rand random_bytes row_count schema
			session_user sleep system_user user uuid uuid_short version`,
	}
}
