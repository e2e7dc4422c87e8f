-- Sales, loaded from a CSV file
MODEL (
  name example.raw_sales,
  kind SEED (path '../seeds/sales.csv'),
  columns (id INT, item VARCHAR(100), quantity INT, sold_on DATE),
  grain id
);
