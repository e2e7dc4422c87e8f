gateways:
  duckdb:
    connection:
      type: duckdb
      database: db.db

model_defaults:
  dialect: duckdb
  start: '2024-01-01'

linter:
  enabled: true
  rules: [ambiguousorinvalidcolumn, invalidselectstarexpansion]
