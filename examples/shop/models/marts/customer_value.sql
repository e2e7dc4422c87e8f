-- What each customer has bought
MODEL (
  name shop.customer_value,
  kind FULL,
  grain customer_id
);

SELECT
  c.customer_id,
  c.company,
  c.country,
  COUNT(s.order_id) AS orders,
  COUNT(CASE WHEN s.cents >= @large_order_cents THEN 1 END) AS large_orders,
  COALESCE(SUM(s.cents), 0) AS cents
FROM staging.customers AS c
LEFT JOIN shop.sales AS s ON s.customer_id = c.customer_id
GROUP BY c.customer_id, c.company, c.country
