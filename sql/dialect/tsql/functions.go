package tsql

import d "github.com/weftsql/weft/sql/dialect"

// functions are those of the vendor's reference, besides the standard ones.
func functions() map[d.Function]string {
	return map[d.Function]string{
		{Class: d.Scalar}: `
			atn2 binary_checksum bit_count char charindex checksum choose compress datalength datefromparts
			datetime2fromparts datetimefromparts datetimeoffsetfromparts day decompress difference eomonth format
			formatmessage get_bit hashbytes iif isdate isjson isnull isnumeric json_array json_modify json_object
			json_path_exists json_query json_value left_shift len month nchar parse parsename patindex quotename
			replicate right_shift set_bit smalldatetimefromparts soundex space square str string_escape stuff
			switchoffset timefromparts todatetimeoffset try_parse unicode year`,
		{Class: d.Scalar, DateParts: 1 << 0}: `
			date_bucket dateadd datediff datediff_big datename datepart datetrunc`,
		{Class: d.Scalar, TypeArgs: 1 << 0}: `
			convert try_convert`,
		{Class: d.Aggregate}: `
			approx_count_distinct approx_percentile_cont approx_percentile_disc checksum_agg count_big json_arrayagg
			json_objectagg stdev stdevp var varp`,
		{Class: d.Generator}: `
			generate_series openjson openquery openrowset openxml string_split`,
		{Class: d.Scalar | d.Clock}: `
			getdate getutcdate sysdatetime sysdatetimeoffset sysutcdatetime`,
		{Class: d.Scalar | d.Volatile | d.Niladic}: `
			session_user system_user user`,
		{Class: d.Scalar | d.Volatile}: `
			crypt_gen_random db_name host_name newid newsequentialid object_id rand schema_name scope_identity
			suser_name suser_sname user_name`,
	}
}
