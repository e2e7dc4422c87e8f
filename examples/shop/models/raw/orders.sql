MODEL (
  name raw.orders,
  kind SEED (path '$root/seeds/orders.csv'),
  columns (order_id INT, customer_id INT, product_id INT, quantity INT, status TEXT, ordered_at TIMESTAMP)
);
