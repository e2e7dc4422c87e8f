-- Each line must give DuckDB's rows on every engine, but for those after the arrow, which refuse it.
n / 2, x / 4, n // 2, n % 3, n * 2 - -1, n ** 2
round(x), round(f), round(x, 1), round(f, 1), trunc(x), ceil(x), floor(f), abs(n), sign(n)
ln(id), log(id), log2(id), log(2, id), sqrt(id), xor(id, 3), id & 1, id | 4
greatest(n, id), least(n, id, 3), coalesce(n, 0), ifnull(n, 1), nullif(id, 1), if(n > 0, 'p', 'q')
n IS DISTINCT FROM 7, n IS NOT DISTINCT FROM NULL, (n > 0) IS TRUE, (n > 0) IS NOT FALSE, n > 0, NOT (n > 0), n IN (2, 7)
x::INTEGER, n::TEXT, '12'::BIGINT, f::DECIMAL(9, 1), n::DOUBLE, ts::DATE, d::TIMESTAMP
TRY_CAST(s AS INTEGER), TRY_CAST(n::TEXT AS BIGINT), TRY_CAST('1.5' AS DOUBLE)
s || '!', id || g, concat(s, '-', n), upper(g), length(s), s.lower()
concat_ws('-', g, s)
substring(s, 2, 3), substr(s, 3), left(s, 2), right(s, 2), strpos(s, 'a'), position('t' IN s), replace(s, 'o', 'q'), reverse(g)
lpad(g, 3, '*'), rpad(g, 3, '*'), repeat(g, 2), trim('  x '), trim('xax', 'x'), ltrim('xax', 'x'), md5(g)
split_part(s, ' ', 2), split_part(s, ',', 1)
starts_with(s, 'one'), ends_with(s, 'c'), contains(s, ' '), s LIKE 'a\b%', s NOT LIKE '%two', s ILIKE 'ONE%', s NOT ILIKE 'ONE%'
regexp_matches(s, '[0-9]+'), regexp_matches(s, 'ONE'), regexp_full_match(s, 'one|one two'), regexp_replace(s, '[aeo]', '_', 'g')
regexp_extract(s, '[a-z]+')
regexp_extract(s, '(\w) (\w)', 2), regexp_replace(s, '(o)(n)', '\2\1'), regexp_matches(s, '\btwo') ==> mysql
d + 1, d - 1, d - DATE '2024-01-01', d + INTERVAL 1 MONTH, ts - INTERVAL '2 hours', ts + INTERVAL (id) DAY, ts + id * INTERVAL 1 WEEK
ts + INTERVAL '1 day 2 hours', ts + to_days(id), last_day(d)
date_trunc('year', d), date_trunc('quarter', ts), date_trunc('month', d), date_trunc('week', ts), date_trunc('day', ts), date_trunc('hour', ts)
year(d), quarter(d), month(d), week(ts), day(d), hour(ts), minute(ts), second(ts), dayofweek(d), isodow(d), dayofyear(d), extract(YEAR FROM ts)
isoyear(ts), epoch(ts)
date_diff('day', d, ts), date_diff('month', d, ts), date_diff('year', d, ts), date_diff('hour', d, ts), date_diff('week', d, ts), date_diff('quarter', d, ts)
strftime(ts, '%Y-%m-%dT%H:%M:%S'), strftime(d, '%b %d of %y'), strptime('03/04/2024 05', '%d/%m/%Y %H'), make_date(2024, id, 1)
j ->> '$.k.v', j -> 'k' ->> 'v', json_extract_string(j, '$.l[0]')
[10, 20, 30][id], len([id, n]), list_contains([1, 2], id), array_to_string(string_split(s, ' '), '+') ==> mysql
SELECT count(*), count(n), sum(n), avg(n), avg(x), min(s), max(d), stddev(n), var_pop(x), count(DISTINCT g) FROM t
SELECT g, count(*) FILTER (WHERE n > 0), sum(x) FILTER (WHERE id > 1), count_if(n > 0), bool_and(n > 0), bool_or(n > 5) FROM t GROUP BY ALL
SELECT g, string_agg(s, '/' ORDER BY id DESC), string_agg(id, ',' ORDER BY n) FROM t GROUP BY g
SELECT g, arg_max(id, n), arg_min(s, id), median(n), quantile_cont(f, 0.25) FROM t GROUP BY g ==> mysql
SELECT g, sum(n) FROM t GROUP BY ROLLUP (g)
SELECT upper(g) AS k, count(*) AS c, sum(n) AS total FROM t GROUP BY k HAVING c > 1 AND total > 0
SELECT id + 1 AS a, a * 2 AS b, b FROM t WHERE a > 2
SELECT id FROM t ORDER BY n -- ordered
SELECT id, n AS m FROM t ORDER BY m DESC NULLS FIRST -- ordered
SELECT n, id FROM t ORDER BY 1 DESC LIMIT 2 OFFSET 1 -- ordered
SELECT n, id FROM t ORDER BY ALL OFFSET 1 -- ordered
SELECT DISTINCT n * 2 AS m FROM t ORDER BY m -- ordered
SELECT n FROM t UNION SELECT id FROM t ORDER BY 1 -- ordered
row_number() OVER (ORDER BY n), rank() OVER (ORDER BY n DESC), lag(n) OVER (PARTITION BY g ORDER BY id), last_value(id) OVER (ORDER BY id)
SELECT g, id FROM t QUALIFY row_number() OVER (PARTITION BY g ORDER BY n DESC) = 1 ORDER BY x -- ordered
SELECT g, rank() OVER (ORDER BY id) AS r FROM t QUALIFY r > 2
SELECT * FROM (SELECT id, g FROM t) QUALIFY row_number() OVER (PARTITION BY g ORDER BY id) = 1
SELECT DISTINCT ON (g) g, id FROM t ORDER BY g, n DESC
SELECT DISTINCT ON (g) id FROM t ORDER BY id DESC
SELECT * EXCLUDE (j, s, ts) REPLACE (n + 1 AS n) FROM t
SELECT a.id, b.id FROM t AS a FULL JOIN t AS b ON a.n = b.id
SELECT id FROM t AS a SEMI JOIN (SELECT n FROM t) AS b ON a.id = b.n
SELECT id FROM t AS a ANTI JOIN (SELECT n FROM t) AS b ON a.id = b.n
SELECT id, g FROM t UNION ALL BY NAME SELECT 'z' AS g, 9 AS id
SELECT b, a FROM (VALUES (1, 'x'), (2, 'y')) AS v(a, b)
SELECT col1 FROM (VALUES (1, 'x'))
SELECT i FROM range(3) AS r(i)
SELECT generate_series FROM generate_series(1, 9, 4)
SELECT count(*), max(day) FROM generate_series(DATE '2020-01-01', DATE '2024-01-01', INTERVAL 1 DAY) AS days(day)
SELECT day::DATE FROM unnest(generate_series(DATE '2024-01-01', DATE '2024-03-15', INTERVAL 1 MONTH)) AS days(day)
SELECT id, e FROM t, unnest([id, 9]) AS u(e) ==> mysql
SELECT id, unnest([id, 9]) AS e FROM t ==> mysql
WITH RECURSIVE r AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM r WHERE i < 3) SELECT i FROM r
