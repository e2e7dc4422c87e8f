-- Orders that were not cancelled
MODEL (
  name staging.orders,
  kind VIEW,
  grain order_id
);

SELECT
  order_id,
  customer_id,
  product_id,
  quantity,
  status = 'returned' AS returned,
  CAST(ordered_at AS DATE) AS ordered_on
FROM raw.orders
WHERE status <> 'cancelled'
