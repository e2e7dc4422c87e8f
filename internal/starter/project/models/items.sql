-- How many of each item were sold
MODEL (
  name example.items,
  kind FULL,
  grain item
);

SELECT
  item,
  SUM(quantity) AS sold
FROM example.sales
GROUP BY item
