MODEL (
  name raw.customers,
  kind SEED (path '$root/seeds/customers.csv'),
  columns (customer_id INT, company TEXT, country TEXT, joined_on DATE)
);
