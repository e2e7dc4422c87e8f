-- The built-in audits. Each takes the argument `condition`, which narrows the rows that it checks.
-- They are written for DuckDB, and need translation only where they work on text.

@DEF(outside, (v, low, high) -> @OR(
  @IF(low IS NOT NULL, @IF(@inclusive, v < low, v <= low)),
  @IF(high IS NOT NULL, @IF(@inclusive, v > high, v >= high)),
  @IF(low IS NULL AND high IS NULL, 1 = 0)
));

AUDIT (name forall);
SELECT * FROM @this_model WHERE @AND(@OR(@EACH(@criteria, c -> NOT (c))), @condition);

AUDIT (name number_of_rows);
SELECT COUNT(*) AS row_count
FROM (SELECT 1 AS one FROM @this_model WHERE @AND(@condition) LIMIT @EVAL(@threshold + 1)) AS enough
HAVING COUNT(*) <= @threshold;

AUDIT (name not_null);
SELECT * FROM @this_model WHERE @AND(@OR(@EACH(@columns, c -> c IS NULL)), @condition);

AUDIT (name at_least_one);
SELECT COUNT(*) AS row_count FROM @this_model WHERE @AND(@condition) HAVING COUNT(*) > 0 AND COUNT(@column) = 0;

AUDIT (name not_null_proportion);
SELECT COUNT(*) AS row_count, COUNT(@column) AS not_null_count
FROM @this_model WHERE @AND(@condition)
HAVING COUNT(@column) <= COUNT(*) * @threshold;

AUDIT (name not_constant);
SELECT COUNT(DISTINCT @column) AS distinct_count
FROM @this_model WHERE @AND(@condition)
HAVING COUNT(DISTINCT @column) <= 1;

AUDIT (name unique_values);
SELECT * FROM (
  SELECT
    @EACH(@columns, c -> c AS @{c}),
    @REDUCE(@EACH(@columns, c -> ROW_NUMBER() OVER (PARTITION BY c ORDER BY c)), (a, b) -> GREATEST(a, b)) AS nth_occurrence
  FROM @this_model WHERE @AND(@condition)
) AS numbered
WHERE nth_occurrence > 1;

AUDIT (name unique_combination_of_columns);
SELECT @EACH(@columns, c -> c), COUNT(*) AS row_count
FROM @this_model WHERE @AND(@condition)
GROUP BY @EACH(@columns, c -> c)
HAVING COUNT(*) > 1;

AUDIT (name accepted_values);
SELECT * FROM @this_model WHERE @AND(@column NOT IN @is_in, @condition);

AUDIT (name not_accepted_values);
SELECT * FROM @this_model WHERE @AND(@column IN @is_in, @condition);

AUDIT (name relationships);
SELECT * FROM (SELECT @column AS missing_key FROM @this_model WHERE @AND(@column IS NOT NULL, @condition)) AS child
WHERE NOT EXISTS (
  SELECT 1 FROM (SELECT @field AS known_key FROM @to) AS parent WHERE parent.known_key = child.missing_key
);

AUDIT (name sequential_values, defaults ("interval" = 1));
SELECT * FROM (
  SELECT @column AS this_value, LAG(@column) OVER (ORDER BY @column) AS previous_value
  FROM @this_model WHERE @AND(@condition)
) AS steps
WHERE this_value <> previous_value + @interval;

AUDIT (name accepted_range, defaults (min_v = NULL, max_v = NULL, inclusive = TRUE));
SELECT * FROM @this_model WHERE @AND(@outside(@column, @min_v, @max_v), @condition);

AUDIT (name mutually_exclusive_ranges, defaults (partition_by = []));
SELECT * FROM (
  SELECT
    @lower_bound_column AS lower_bound,
    @upper_bound_column AS upper_bound,
    LEAD(@lower_bound_column) OVER (
      PARTITION BY @EACH(@partition_by, c -> c) ORDER BY @lower_bound_column, @upper_bound_column
    ) AS next_lower_bound
  FROM @this_model WHERE @AND(@condition)
) AS bounds
WHERE lower_bound IS NULL OR upper_bound IS NULL OR lower_bound > upper_bound OR upper_bound > next_lower_bound;

AUDIT (name not_empty_string);
SELECT * FROM @this_model WHERE @AND(@column = '', @condition);

AUDIT (name string_length_equal);
SELECT * FROM @this_model WHERE @AND(LENGTH(@column) <> @v, @condition);

AUDIT (name string_length_between, defaults (min_v = NULL, max_v = NULL, inclusive = TRUE));
SELECT * FROM @this_model WHERE @AND(@outside(LENGTH(@column), @min_v, @max_v), @condition);

AUDIT (name valid_uuid);
SELECT * FROM @this_model WHERE @AND(
  NOT REGEXP_MATCHES(LOWER(CAST(@column AS TEXT)), '^[0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$'),
  @condition
);

AUDIT (name valid_email);
SELECT * FROM @this_model
WHERE @AND(NOT REGEXP_MATCHES(@column, '^[a-zA-Z0-9_.+-]+@[a-zA-Z0-9-]+[.][a-zA-Z0-9.-]+$'), @condition);

AUDIT (name valid_url);
SELECT * FROM @this_model WHERE @AND(NOT REGEXP_MATCHES(@column, '^(https?|ftp)://[^\s/$.?#].[^\s]*$'), @condition);

AUDIT (name valid_http_method);
SELECT * FROM @this_model
WHERE @AND(@column NOT IN ('GET', 'POST', 'PUT', 'DELETE', 'PATCH', 'HEAD', 'OPTIONS', 'TRACE', 'CONNECT'), @condition);

AUDIT (name match_regex_pattern_list);
SELECT * FROM @this_model WHERE @AND(@EACH(@patterns, p -> NOT REGEXP_MATCHES(@column, p)), @condition);

AUDIT (name not_match_regex_pattern_list);
SELECT * FROM @this_model WHERE @AND(@OR(@EACH(@patterns, p -> REGEXP_MATCHES(@column, p))), @condition);

AUDIT (name match_like_pattern_list);
SELECT * FROM @this_model WHERE @AND(@EACH(@patterns, p -> @column NOT LIKE p), @condition);

AUDIT (name not_match_like_pattern_list);
SELECT * FROM @this_model WHERE @AND(@OR(@EACH(@patterns, p -> @column LIKE p)), @condition);

AUDIT (name mean_in_range, defaults (min_v = NULL, max_v = NULL, inclusive = TRUE));
SELECT AVG(@column) AS mean FROM @this_model WHERE @AND(@condition) HAVING @outside(AVG(@column), @min_v, @max_v);

AUDIT (name stddev_in_range, defaults (min_v = NULL, max_v = NULL, inclusive = TRUE));
SELECT STDDEV_SAMP(@column) AS deviation FROM @this_model WHERE @AND(@condition)
HAVING @outside(STDDEV_SAMP(@column), @min_v, @max_v);

AUDIT (name z_score);
SELECT * FROM (
  SELECT @column AS outlier, (@column - AVG(@column) OVER ()) / NULLIF(STDDEV_SAMP(@column) OVER (), 0) AS z_score
  FROM @this_model WHERE @AND(@condition)
) AS scored
WHERE ABS(z_score) > @threshold;

-- A value that only one column has makes the divergence infinite.
AUDIT (name kl_divergence);
WITH tallies AS (
  SELECT @column AS bucket, 1 AS in_p, 0 AS in_q FROM @this_model WHERE @AND(@column IS NOT NULL, @condition)
  UNION ALL
  SELECT @target_column, 0, 1 FROM @this_model WHERE @AND(@target_column IS NOT NULL, @condition)
), shares AS (
  SELECT
    SUM(in_p) * 1e0 / NULLIF(SUM(SUM(in_p)) OVER (), 0) AS p,
    SUM(in_q) * 1e0 / NULLIF(SUM(SUM(in_q)) OVER (), 0) AS q
  FROM tallies GROUP BY bucket
), terms AS (
  SELECT (p - q) * LN(NULLIF(p, 0) / NULLIF(q, 0)) AS term FROM shares
)
SELECT SUM(term) AS divergence, COUNT(*) - COUNT(term) AS unshared_values FROM terms
HAVING SUM(term) > @threshold OR COUNT(*) > COUNT(term);

-- Written as N * (sum(O^2 / (R * C)) - 1), the statistic counts the cells that have no rows too.
AUDIT (name chi_square, defaults (dependent = TRUE));
WITH cells AS (
  SELECT @column AS a, @target_column AS b, COUNT(*) * 1e0 AS observed
  FROM @this_model WHERE @AND(@column IS NOT NULL, @target_column IS NOT NULL, @condition)
  GROUP BY 1, 2
), terms AS (
  SELECT observed, observed * observed / (SUM(observed) OVER (PARTITION BY a) * SUM(observed) OVER (PARTITION BY b)) AS term
  FROM cells
), statistic AS (
  SELECT SUM(observed) * (SUM(term) - 1) AS chi_square FROM terms
)
SELECT * FROM statistic WHERE @IF(@dependent, chi_square <= @critical_value, chi_square > @critical_value);
