SELECT AVG(id), LISTAGG(g) WITHIN GROUP (ORDER BY id), 7 / 2, NVL(NULL, NULL, 1) FROM t ==> 2|aabb|3|1
SELECT DATEADD(day, 1, d), DATEDIFF(week, '2024-01-06', '2024-01-07'), JSON_EXTRACT_PATH_TEXT(j, 'k', 'v'), CONCAT(g, NULL) FROM t WHERE id = 1 ==> 2024-02-01 00:00:00|1|x|NULL
SELECT SUM(b) / 2, SUM(i::bigint) / 2, DATE_PART(month, MIN(ts)) / 2 FROM untyped ==> 1|1|0.5
