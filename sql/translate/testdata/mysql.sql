-- Each line must give MySQL's rows on DuckDB.
n / 2, n / 0, n DIV 2, x DIV 1, n MOD 3, truncate(x, 1), log(id), greatest(n, id), if(n > 0, 1, 2), n <=> NULL, isnull(n), n > 0 XOR id > 1
concat(s, n), concat_ws('-', s, n), length(s), char_length(s), substring(s, -2), substring(s, 0), substring_index(s, ' ', -1), locate('o', s, 2)
insert(s, 2, 1, 'XX'), field(g, 'b', 'a'), elt(id, 'p', 'q'), find_in_set(g, 'b,a'), format(x * 1000, 1), s LIKE 'a\\\\b%', s REGEXP 'w.$', sha2(g, 256)
d + INTERVAL 1 MONTH, date_sub(ts, INTERVAL id HOUR), adddate(d, 1), datediff(ts, d), timestampdiff(MONTH, d, ts), last_day(d), to_days(d)
dayofweek(d), weekday(d), week(d), week(ts, 3), monthname(d), date_format(ts, '%Y/%c/%e %H:%i:%s %W'), str_to_date('3.4.2024', '%e.%c.%Y')
CAST(x AS SIGNED), CAST(s AS CHAR(2)), json_unquote(json_extract(j, '$.l[0]'))
SELECT id FROM t ORDER BY n -- ordered
SELECT g, group_concat(id ORDER BY n SEPARATOR '/'), round(std(n), 2), count(DISTINCT id, n) FROM t GROUP BY g
SELECT g, sum(n) FROM t GROUP BY g WITH ROLLUP
