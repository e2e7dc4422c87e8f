SELECT 1, 1.5e-3, .5, 1_000, 0xFF, 'it''s', $$a'b$$, x'FF', TRUE, NULL, ?, $1, $name, #1
SELECT a AS b, c AS "d ""e""", t.*, s.t.a FROM s.t
SELECT DISTINCT ON (a, b) a FROM t WHERE a > 1 AND NOT b OR c GROUP BY ALL HAVING count(*) > 1 ORDER BY ALL DESC
SELECT * EXCLUDE (a, t.b) REPLACE (a + 1 AS a) RENAME (c AS d), * LIKE 'a%' FROM t
SELECT COLUMNS('a.*'), max(COLUMNS(* EXCLUDE (a))), COLUMNS(c -> c LIKE 'a%'), coalesce(*COLUMNS(*)) FROM t
SELECT a IS NULL, a IS NOT DISTINCT FROM b, a NOT BETWEEN 1 AND 2, a NOT IN (1), a IN b, a NOT ILIKE 'x' ESCAPE '!'
SELECT a = ANY (SELECT 1), a > ALL ([1, 2]), NOT EXISTS (SELECT 1), a SIMILAR TO 'x', a GLOB 'x', a COLLATE de.noaccent
SELECT - -a, -a ** 2, a // 2, a || b, a -> 'b' ->> 'c', a @> b, 5 !, a AT TIME ZONE 'UTC', a = b IS NULL
SELECT CASE a WHEN 1 THEN 2 ELSE 3 END, CASE WHEN a THEN b END
SELECT a::DECIMAL(10, 2)[], TRY_CAST(a AS STRUCT(x INT, "y z" MAP(TEXT, INT[3]))), a::TIMESTAMP(3) WITH TIME ZONE
SELECT a::DOUBLE PRECISION, a::ENUM('x', 'y'), a::s."Mood", a::UNION(n INT, t TEXT)
SELECT DATE '2024-01-01', INTERVAL 1 DAY, INTERVAL '1 day' + a, INTERVAL (a + 1) HOURS, CURRENT_DATE, interval
SELECT [1, 2], ARRAY[1], ARRAY(SELECT 1), {'a': 1, b: 2}, MAP {1: 2}, (1, 2), [x + i FOR x, i IN l IF x > 0]
SELECT l[1], l[1:2], l[:2], l[2:], l[:-:2], (s).a, f(x).b, s.l[1].c, 'a'.upper().lower(), a.b.trim()
SELECT list_transform(l, x -> x + 1), list_reduce(l, (a, b) -> a + b), list_filter(l, LAMBDA x, i: x > i), struct_pack(a := 1)
SELECT extract(YEAR FROM d), substring(s FROM 1 FOR 2), trim(BOTH 'x' FROM s), position('a' IN s), left(s, 1)
SELECT count(DISTINCT a) FILTER (WHERE b), list(a ORDER BY b DESC NULLS LAST), mode() WITHIN GROUP (ORDER BY a)
SELECT lag(a IGNORE NULLS) OVER w, sum(a) OVER (w ROWS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES) FROM t WINDOW w AS (PARTITION BY a ORDER BY b) QUALIFY a
SELECT a FROM t GROUP BY GROUPING SETS ((a, b), (a), ()), ROLLUP (a), CUBE (b) LIMIT 10% OFFSET 2
WITH RECURSIVE a(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM a), b AS NOT MATERIALIZED (VALUES (1), (2)) SELECT * FROM a, b
WITH RECURSIVE a(k, v) USING KEY (k) AS (SELECT 1, 2) SELECT * FROM a
(SELECT 1 ORDER BY 1) UNION ALL BY NAME SELECT 2 INTERSECT SELECT 3 EXCEPT (SELECT 4) ORDER BY 1 LIMIT 1
SELECT ((SELECT 1) + 2), ((SELECT 1) UNION (SELECT 2))
SELECT * FROM a LEFT OUTER JOIN b USING (k) ASOF JOIN c ON a.t >= c.t POSITIONAL JOIN d ANTI JOIN (e CROSS JOIN f) ON TRUE
SELECT * FROM 'a.csv' AS a, read_csv('b', header = TRUE) AS b(x), LATERAL (SELECT 1), unnest(l) WITH ORDINALITY AS u(v, i), s.f(1)
SELECT * FROM t AT (VERSION => 2) TABLESAMPLE RESERVOIR (10%) REPEATABLE (1) USING SAMPLE 5 ROWS (SYSTEM, 7)
SELECT * FROM t PIVOT (sum(a) AS s FOR b IN (1 AS one, 2) c IN colors GROUP BY d) AS p UNPIVOT INCLUDE NULLS (v FOR k IN (x, y))
PIVOT t ON a IN (1, 2) USING sum(b) AS s GROUP BY c ORDER BY c
SELECT * FROM (UNPIVOT t ON COLUMNS(* EXCLUDE (a)) INTO NAME k VALUE v), (DESCRIBE t)
