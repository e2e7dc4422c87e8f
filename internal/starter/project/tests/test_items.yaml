test_items_adds_up_quantities:
  model: example.items
  inputs:
    example.sales:
      - {id: 1, item: mug, quantity: 2}
      - {id: 2, item: mug, quantity: 3}
      - {id: 3, item: pen, quantity: 1}
  outputs:
    query:
      - {item: mug, sold: 5}
      - {item: pen, sold: 1}
