MODEL (
  name raw.products,
  kind SEED (path '$root/seeds/products.csv'),
  columns (product_id INT, product TEXT, category TEXT, price_cents INT)
);
