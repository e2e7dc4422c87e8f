SELECT /*+ BKA(t) */ SQL_NO_CACHE `a``b`, 1st, @v := 1, @@global.x, a DIV 2, a XOR b, !a, a <=> b, j ->> '$.a', 'a\\b\n'
SELECT group_concat(DISTINCT a ORDER BY b SEPARATOR ','), convert(a USING utf8), CAST(a AS CHAR CHARACTER SET utf8), _UTF8 'a'
SELECT match(a, b) AGAINST ('x' IN BOOLEAN MODE), timestampdiff(DAY, a, b), d + INTERVAL a + 1 DAY_HOUR, 1 MEMBER OF (j)
SELECT * FROM t PARTITION (p0) AS a FORCE INDEX FOR JOIN (i) STRAIGHT_JOIN (VALUES ROW(1, 2)) AS v GROUP BY a WITH ROLLUP LOCK IN SHARE MODE
SELECT * FROM json_table(j, '$[*]' COLUMNS (a INT PATH '$.a')) AS t
SELECT @`v`, 0x FROM t GROUP BY a DESC
