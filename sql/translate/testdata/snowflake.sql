SELECT DIV0(7, 0), ZEROIFNULL(NULL), DECODE(NULL, 1, 'a', NULL, 'b'), GREATEST(n, 1), NVL2(n, 1, 2), CONCAT(s, 'x') FROM t WHERE id = 3 ==> 0|0|b|NULL|2|NULL
SELECT DATEADD(month, 1, d), DATE_TRUNC('month', d), ADD_MONTHS(d + 29, 1), DATEDIFF(week, '2024-01-07', '2024-01-08') FROM t WHERE id = 1 ==> 2024-02-29|2024-01-01|2024-03-31|1
SELECT TO_CHAR(ts, 'DD MON YYYY HH24:MI'), TRY_TO_DATE('31/02/2024', 'DD/MM/YYYY'), TO_TIMESTAMP(86400) FROM t WHERE id = 1 ==> 31 Jan 2024 10:20|NULL|1970-01-02 00:00:00
SELECT j:k.v::STRING, j:l[1]::INT, j['k']['v'] = 'x', ARRAY_SIZE(j:l), j:k.v FROM t WHERE id = 1 ==> x|2|1|2|"x"
SELECT id, e.index, e.value::INT FROM t, LATERAL FLATTEN(input => j:l) e ==> 1|0|1; 1|1|2; 4|0|3
SELECT id, e.value FROM t, LATERAL FLATTEN(input => j:l, outer => TRUE) e WHERE id IN (2, 3) ==> 2|NULL; 3|NULL
SELECT key, value::STRING FROM t, TABLE(FLATTEN(j:k)) WHERE id = 1 ==> v|x
SELECT b.value::STRING FROM TABLE(FLATTEN([['p'], ['q']])) a, LATERAL FLATTEN(a.value) b ==> p; q
SELECT index, value FROM TABLE(SPLIT_TO_TABLE('p,q', ',')) ==> 1|p; 2|q
SELECT REGEXP_SUBSTR('ab 12 cd 34', '(\\d)\\d', 1, 2, 'e'), REGEXP_SUBSTR('ab', 'z'), REGEXP_REPLACE('aXa', 'a', 'b'), 'ab' RLIKE 'a' ==> 3|NULL|bXb|0
SELECT LISTAGG(s, '/') WITHIN GROUP (ORDER BY id), ARRAY_SIZE(ARRAY_AGG(n)) FROM t WHERE id = 3 ==> |0
SELECT LAST_VALUE(id) OVER (ORDER BY id) FROM t WHERE id < 3 ==> 2; 2
SELECT id FROM t ORDER BY n DESC -- ordered ==> 3; 1; 4; 2
SELECT OBJECT_CONSTRUCT('p', 1, 'q', NULL), SPLIT('p,q', ',')[0], SUBSTR('abc', 0, 2), 'x' LIKE ANY ('y', 'x') ==> {"p":1}|p|ab|1
SELECT "'a'", "'b'" FROM (SELECT g, id FROM t) PIVOT (SUM(id) FOR g IN ('a', 'b')) ==> 3|7
WITH r AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM r WHERE i < 2) SELECT i FROM r MINUS SELECT column1 FROM VALUES (1) ==> 2
SELECT RATIO_TO_REPORT(id) OVER () FROM t WHERE id IN (1, 3) ==> 0.25; 0.75
SELECT UPPER(j:k.v), COALESCE(j:k.v, 'z')::string, CONCAT(j:k.v, 'y'), j:k.v IN ('x'), j:k.v LIKE 'x', 'x' = j:k.v FROM t WHERE id = 1 ==> X|x|xy|1|1|1
SELECT CASE j:k.v WHEN 'x' THEN j:k.v ELSE 'z' END, j:k.v || j:k.v, (f * 2)::string || 'f' FROM t WHERE id = 1 ==> x|xx|5f
SELECT f::int, i::int, s::int, f::string, LEFT(MD5(i), 4) FROM untyped ==> 3|3|2|2.5|eccb
