SELECT 7 / 2, CAST(2.9 AS INT), g + '!', LEN('ab '), ROUND(2.59, 1, 1), STUFF('abc', 2, 1, 'XX'), CHARINDEX('b', 'abab', 3) FROM t WHERE id = 1 ==> 3|2|a!|2|2.5|aXXc|4
SELECT DATEADD(m, 1, d), DATEDIFF(wk, '2024-01-06', '2024-01-07'), DATEPART(dw, d), DATEPART(wk, d), CONVERT(VARCHAR(7), ts, 120) FROM t WHERE id = 1 ==> 2024-02-29|1|4|5|2024-01
SELECT DATEADD(month, DATEDIFF(month, 0, ts), 0), EOMONTH(d, 1), FORMAT(ts, 'dd/MM/yyyy') FROM t WHERE id = 1 ==> 2024-01-01 00:00:00|2024-02-29|31/01/2024
SELECT AVG(id), STRING_AGG(g, '') WITHIN GROUP (ORDER BY n) FROM t WITH (NOLOCK) ==> 2|baba
SELECT id, value FROM t OUTER APPLY STRING_SPLIT(s, ' ') WHERE id IN (1, 3) ==> 1|one; 1|two; 3|NULL
SELECT id FROM t WHERE s LIKE '%[0-9]' OR 'p_' LIKE 'p[_]' AND id = 1 ==> 1; 4
SELECT IIF('a ' = 'a', 1, 0), IIF(s = '1.5 ', 1, 0), IIF('3' <> i, 1, 0), CAST('' AS int) FROM untyped ==> 1|1|0|0
