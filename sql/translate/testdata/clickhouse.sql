SELECT intDiv(7, 2), toInt32(2.9), multiIf(1 > 2, 'p', 2 > 1, 'q', 'r'), 1 > 2 ? 3 : 4, length('é'), arrayMap(v -> v + 1, [1])[1] ==> 3|2|q|4|2|2
SELECT toStartOfMonth(ts), toYYYYMM(d), addMonths(d, 1), formatDateTime(ts, '%F %i'), JSONExtractInt(j, 'l', 1) FROM t WHERE id = 1 ==> 2024-01-01|202401|2024-02-29|2024-01-31 20|1
SELECT count(), sumIf(id, g = 'a'), uniqExact(g), argMax(id, n), quantile(0.5)(id) FROM t ==> 4|3|2|1|2.5
WITH 10 AS base SELECT base + e FROM t ARRAY JOIN [1, 2] AS e PREWHERE id = 1 ==> 11; 12
SELECT match('a1', '[0-9]'), replaceRegexpOne('aa', 'a', 'b'), splitByChar(',', 'p')[2] ==> 1|ba|
