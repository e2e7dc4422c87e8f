gateways:
  postgres:
    connection:
      type: postgres
      host: localhost
      port: 5432
      user: postgres
      password: "{{ env_var('PGPASSWORD', '') }}"
      database: postgres

model_defaults:
  dialect: postgres
  start: '2024-01-01'

linter:
  enabled: true
  rules: [ambiguousorinvalidcolumn, invalidselectstarexpansion]
