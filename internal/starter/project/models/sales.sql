-- Sales, loaded one day at a time
MODEL (
  name example.sales,
  kind INCREMENTAL_BY_TIME_RANGE (time_column sold_on),
  grain id,
  audits (not_null(columns := (id, item)), positive_quantity)
);

SELECT
  id,
  item,
  quantity,
  sold_on
FROM example.raw_sales
WHERE sold_on BETWEEN @start_date AND @end_date
