-- Each line must give PostgreSQL's rows on DuckDB.
n / 2, x / 4, f / 2, n % 3, n ^ 2, n # 1, div(n, 2), round(f), round(x), trunc(x, 1), log(id), greatest(n, id), width_bucket(x, 0, 10, 4)
s || n, concat(s, n), substring(s FROM 2 FOR 2), substring(s, -1, 4), substring(s FROM '[a-z]+'), initcap(g || ' b-c'), left(s, -1), s::varchar(2)
s LIKE 'a\\b%', s ILIKE 'ONE%', s ~ 'w.$', s !~* 'ONE', s SIMILAR TO '%(two|12)', regexp_replace(s, '[ao]', '_', 'g'), overlay(s PLACING 'XX' FROM 2)
split_part(s, ' ', 2), position('a' IN s), btrim('xax', 'x'), trim(LEADING 'o' FROM s), lpad(g, 3), to_hex(id + 9), md5(g), octet_length(s)
d + 1, d - DATE '2024-01-01', d + INTERVAL '1 month', ts - '1 day 2 hours'::interval, date_trunc('week', ts), d + id * INTERVAL '1 day'
extract(dow FROM d), extract(epoch FROM ts), extract(second FROM ts), date_part('week', ts), extract(isoyear FROM ts)
to_char(ts, 'YYYY-MM-DD"T"HH24:MI:SS'), to_char(d, 'Mon FMDD, yy'), to_char(d, 'FMMonth'), to_date('05 Dec 2000', 'DD Mon YYYY')
j -> 'k' ->> 'v', j #>> '{l,0}', jsonb_extract_path_text(j, 'k', 'v'), jsonb_array_length(j -> 'l'), jsonb_typeof(j -> 'l'), j ? 'k'
(ARRAY[10, 20])[id], cardinality(ARRAY[id, n]), id = ANY (ARRAY[1, 3]), array_to_string(string_to_array(s, ' '), '+'), id = ANY ('{1,2}'::int[])
SELECT id FROM t ORDER BY n DESC -- ordered
SELECT g, string_agg(s, '/' ORDER BY n DESC), count(*) FILTER (WHERE n > 0), sum(n) / count(*), every(n > 0) FROM t GROUP BY g
SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY x DESC), percentile_disc(0.5) WITHIN GROUP (ORDER BY id DESC), mode() WITHIN GROUP (ORDER BY g) FROM t
SELECT id, e, i FROM t, unnest(ARRAY[id, 9]) WITH ORDINALITY AS u(e, i)
SELECT i / 2 FROM generate_series(1, 3) AS i
SELECT id, e.value FROM t LEFT JOIN LATERAL jsonb_array_elements_text(j -> 'l') AS e ON TRUE
SELECT column2 FROM (VALUES (1, 2)) AS v
regexp_replace(s, 'o', '0'), regexp_replace(s, 'O', '0', 'i'), regexp_count(s, 'o')
SELECT SUM(c) / 8, SUM(c::int) / 8, SUM(c::int + 1::smallint) / 4 FROM (SELECT COUNT(*) AS c FROM t) AS u
SELECT SUM(id::bigint) / 4, SUM(id) / 4, SUM(length(g)) / 3 FROM t
EXTRACT(month FROM d) / 8, CEIL(DATE_PART('month', d) / 3), EXTRACT(year FROM d)::text || 'y', (f * 2)::text || 'f', d + EXTRACT(day FROM d) * INTERVAL '1 day'
