-- Fridge temperatures by the hour. Readings arrive up to two hours late, so each run loads those hours again.
MODEL (
  name telemetry.fridge_hourly,
  kind INCREMENTAL_BY_TIME_RANGE (time_column hour_start, lookback 2),
  cron '@hourly',
  grain (fridge, hour_start)
);

SELECT
  fridge,
  DATE_TRUNC('hour', measured_at) AS hour_start,
  COUNT(*) AS readings,
  MAX(celsius) AS warmest
FROM raw.readings
WHERE
  measured_at BETWEEN @start_ts AND @end_ts
  AND received_at <= @execution_ts -- Plays the seed back as a live feed
GROUP BY 1, 2
