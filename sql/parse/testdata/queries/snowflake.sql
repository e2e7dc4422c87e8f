SELECT v:a."B"[0].c::STRING, t.$1, {'a': b}, {* EXCLUDE (a)}, * ILIKE 'a%', m!predict(a), a LIKE ANY ('x', 'y') ESCAPE '#'
SELECT transform(l, (x INT) -> x + 1), nth_value(a, 2) FROM FIRST IGNORE NULLS OVER (ORDER BY a), datediff(MM, a, b) FROM db..t
SELECT * FROM t AT (OFFSET => -60) SAMPLE BERNOULLI (10) SEED (1), LATERAL flatten(input => v) AS f, TABLE(generator(rowcount => 2))
SELECT $1 FROM @s/path/a.csv (FILE_FORMAT => 'f') ASOF JOIN u MATCH_CONDITION (a >= b) ON c = d
SELECT * FROM t PIVOT (sum(a) FOR b IN (ANY ORDER BY b) DEFAULT ON NULL (0))
SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY a ORDER BY b MEASURES FINAL last(c) AS l ONE ROW PER MATCH AFTER MATCH SKIP TO LAST u PATTERN (^ s u+ {- d{1,2} -} $) DEFINE u AS c > lag(c), d AS TRUE) AS m
SELECT * FROM t RESAMPLE (USING ts INCREMENT BY INTERVAL '5 minutes' PARTITION BY a)
