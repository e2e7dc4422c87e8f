AUDIT (name no_negative_sales);

SELECT
  order_id,
  cents
FROM @this_model
WHERE cents < 0
