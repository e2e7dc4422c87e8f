MODEL (
  name staging.customers,
  kind VIEW,
  grain customer_id
);

SELECT
  customer_id,
  company,
  UPPER(country) AS country, -- ISO 3166 code
  joined_on
FROM raw.customers
