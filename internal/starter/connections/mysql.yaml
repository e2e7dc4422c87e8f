gateways:
  mysql:
    connection:
      type: mysql
      host: localhost
      port: 3306
      user: root
      password: "{{ env_var('MYSQL_PWD', '') }}"

model_defaults:
  dialect: mysql
  start: '2024-01-01'

linter:
  enabled: true
  rules: [ambiguousorinvalidcolumn, invalidselectstarexpansion]
