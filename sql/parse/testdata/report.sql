MODEL (name shop.repeat_buyers, kind INCREMENTAL_BY_TIME_RANGE (time_column order_date, lookback 2), grain (region, order_date));

WITH paid AS (
  SELECT
    o.order_id,
    o.customer_id,
    CAST(o.ordered_at AS DATE) AS order_date,
    SUM(l.quantity * l.unit_price - COALESCE(l.discount, 0)) AS revenue
  FROM shop.orders AS o
  JOIN shop.order_lines AS l
    ON l.order_id = o.order_id AND l.status <> 'returned'
  WHERE
    o.status IN ('paid', 'shipped', 'delivered')
    AND o.ordered_at BETWEEN @start_ts AND @end_ts
  GROUP BY
    o.order_id,
    o.customer_id,
    order_date
), ranked AS (
  SELECT
    paid.*,
    ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY order_date, order_id) AS nth_order
  FROM paid
)
SELECT
  c.region,
  r.order_date,
  COUNT(DISTINCT r.customer_id) AS buyers,
  SUM(CASE WHEN r.nth_order > 1 THEN r.revenue ELSE 0 END) / NULLIF(SUM(r.revenue), 0) AS repeat_share
FROM ranked AS r
LEFT JOIN shop.customers AS c
  ON c.customer_id = r.customer_id
WHERE
  NOT EXISTS (SELECT 1 FROM shop.blocked_customers AS b WHERE b.customer_id = r.customer_id)
GROUP BY
  c.region,
  r.order_date
HAVING
  SUM(r.revenue) > (SELECT AVG(revenue) * 0.1 FROM paid)
