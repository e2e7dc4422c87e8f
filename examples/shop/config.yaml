gateways:
  local:
    connection:
      type: duckdb
      database: warehouse.db

model_defaults:
  dialect: duckdb
  start: '2025-03-01'

variables:
  large_order_cents: 5000

linter:
  enabled: true
  rules: [ambiguousorinvalidcolumn, invalidselectstarexpansion]
