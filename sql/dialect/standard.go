package dialect

// StandardFunctions lists the functions that mean the same wherever they exist, and that most engines have.
func StandardFunctions() map[Function]string {
	return map[Function]string{
		{Class: Scalar}: `abs acos ascii asin atan atan2 ceil ceiling char_length character_length chr coalesce concat concat_ws
			cos cosh cot degrees exp extract floor greatest grouping grouping_id initcap least left length ln log log10 log2 lower
			lpad ltrim md5 mod nullif octet_length overlay pi position pow power radians regexp_replace repeat replace reverse
			right round row rpad rtrim sign sin sinh sqrt substr substring tan tanh translate trim trunc upper`,
		{Class: Aggregate}: `any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp every
			listagg max median min mode percentile_cont percentile_disc regr_avgx regr_avgy regr_count regr_intercept regr_r2
			regr_slope regr_sxx regr_sxy regr_syy stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance`,
		{Class: Window}: `cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number`,

		{Class: Generator}:                   `unnest`,
		{Class: Scalar | Clock | Niladic}:    `current_date current_time current_timestamp`,
		{Class: Scalar | Volatile | Niladic}: `current_user`,
	}
}
