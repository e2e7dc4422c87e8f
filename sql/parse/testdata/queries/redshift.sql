SELECT dateadd(DAY, 1, d), SYSDATE, convert(INT, a), APPROXIMATE count(DISTINCT a), 'a\\b' FROM #t WHERE a (+) = b
SELECT * FROM c, c.orders AS o AT i, c.l[0].items AS x, UNPIVOT c.m AS v AT k START WITH a = 1 CONNECT BY PRIOR a = b
