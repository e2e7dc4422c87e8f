-- One row for each order, with what it brought in
MODEL (
  name shop.sales,
  kind INCREMENTAL_BY_TIME_RANGE (time_column ordered_on),
  grain order_id,
  audits (not_null(columns := (customer_id, cents)), unique_values(columns := (order_id)), no_negative_sales)
);

SELECT
  o.order_id,
  o.ordered_on,
  o.customer_id,
  p.category,
  CASE WHEN o.returned THEN 0 ELSE o.quantity * p.price_cents END AS cents -- After returns
FROM staging.orders AS o
LEFT JOIN raw.products AS p ON p.product_id = o.product_id
WHERE o.ordered_on BETWEEN @start_date AND @end_date
