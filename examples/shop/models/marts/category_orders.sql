-- How often each category is ordered. It reads no amounts, so a change to them does not rebuild it.
MODEL (
  name shop.category_orders,
  kind FULL,
  grain category
);

SELECT
  category,
  COUNT(*) AS orders
FROM shop.sales
GROUP BY category
