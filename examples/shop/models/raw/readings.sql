MODEL (
  name raw.readings,
  kind SEED (path '$root/seeds/readings.csv'),
  columns (fridge TEXT, measured_at TIMESTAMP, received_at TIMESTAMP, celsius DECIMAL(4, 1))
);
