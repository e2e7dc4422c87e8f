SELECT @x, @{x}, price_@{c}, n_@c AS @{c}_total, "a_@{b}", @'in @{r}', @t.a, @VAR('a')::TEXT FROM @layer.sales_@{r} AS @a
SELECT @EACH([1, 2], x -> CASE WHEN a = x THEN 1 END AS is_@x), @STAR(t, exclude := [a], prefix = 'p'), @f(), @g(a DESC)
SELECT a IN @list, a IN (@f(1)), INTERVAL @n DAY, DATE @start_ds, CAST(a AS @type) FROM @f(a) AS t, (@g()) AS u
@WITH(@on) c AS (@DEDUPLICATE(t, [id], ['d DESC'])) SELECT * FROM c LEFT @JOIN(@on) u ON a @WHERE(@on) a @GROUP_BY(@on) a @HAVING(@on) b @ORDER_BY(@on) a DESC @LIMIT(@on) 1
@UNION('all', a.b, c.d)
@DEF(area, (w, h) -> w * h); @IF(@on, SELECT 1 UNION SELECT 2); @IF(@on, UPDATE t SET a = 1, b = @x, DELETE FROM t)
INSERT INTO @this_model (a) SELECT @x FROM s.t; GRANT SELECT ON s.t_@{x} TO reader; CREATE INDEX i ON @this_model(a)
MODEL (name @layer.t_@{r}, kind INCREMENTAL_BY_TIME_RANGE (time_column (d, '%Y'), lookback 2), cron @daily, tags [a, 'b'], grain (a, b), references a AS id); SELECT 1
MODEL (columns (a INT, "b c" DECIMAL(10, 2)), audits (not_null(columns := (a)), mine), physical_properties (k = 'v', 'l' = [1]));
MODEL (blueprints ((a := 1, b := x), (a := 2, b := y)), grants ('select' = ['r']), audits ARRAY[f(a = 1)], kind FULL);
MODEL (kind INCREMENTAL_BY_UNIQUE_KEY (when_matched (WHEN MATCHED AND source.a THEN UPDATE SET target.a = source.a OR b, target.b = 1 WHEN NOT MATCHED THEN INSERT (a) VALUES (1) WHEN MATCHED THEN DELETE), merge_filter source.d > 1));
AUDIT (name a, defaults (n = 1)); METRIC (name m, expression sum(s.t.a)); ON_VIRTUAL_UPDATE_BEGIN; GRANT SELECT ON VIEW @this_model TO r; ON_VIRTUAL_UPDATE_END;
