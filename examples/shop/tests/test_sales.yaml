test_a_return_brings_in_nothing:
  model: shop.sales
  vars: {start: 2025-03-01, end: 2025-03-01}
  inputs:
    staging.orders:
      - {order_id: 1, product_id: 1, quantity: 2, returned: false, ordered_on: 2025-03-01}
      - {order_id: 2, product_id: 1, quantity: 2, returned: true, ordered_on: 2025-03-01}
    raw.products:
      - {product_id: 1, price_cents: 900}
  outputs:
    query:
      partial: true
      rows:
        - {order_id: 1, cents: 1800}
        - {order_id: 2, cents: 0}
