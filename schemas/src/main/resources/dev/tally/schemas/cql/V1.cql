-- Every statement can be repeated, so a migration that was interrupted is simply run again.

CREATE TABLE IF NOT EXISTS buckets (
  counter_id int,
  key text,
  period int,       -- the UTC year (2024), or for distinct the month (202409)
  grain text,       -- '15m', '1h' or '1d'
  start timestamp,
  value decimal,    -- for avg, the sum
  events bigint,
  state blob,       -- only for latest and distinct. Its first byte is its format version
  epoch bigint,     -- the last epoch folded into this row
  PRIMARY KEY ((counter_id, key, period), grain, start)
) WITH compaction = {'class': 'LeveledCompactionStrategy'};

-- The key index. A key is listed here before its first bucket of a period is written.
CREATE TABLE IF NOT EXISTS counter_keys (
  counter_id int,
  period int,
  shard int,
  key text,
  PRIMARY KEY ((counter_id, period, shard), key)
) WITH compaction = {'class': 'LeveledCompactionStrategy'};

CREATE TABLE IF NOT EXISTS counter_periods (
  counter_id int,
  period int,
  PRIMARY KEY (counter_id, period)
);

-- One row, changed only by compare-and-set.
CREATE TABLE IF NOT EXISTS head (
  job text PRIMARY KEY,
  epoch bigint,
  run uuid,
  position text,    -- JSON with a format version
  revision bigint
);

CREATE TABLE IF NOT EXISTS progress (
  job text,
  first_group int,
  last_group int,
  epoch bigint,
  run uuid,
  recorded_at timestamp,
  position text,
  PRIMARY KEY (job, first_group, last_group)
);

-- Why the job stopped to protect the totals.
CREATE TABLE IF NOT EXISTS halt (
  job text PRIMARY KEY,
  run uuid,
  halted_at timestamp,
  reason text
);

CREATE TABLE IF NOT EXISTS schema_versions (
  version int PRIMARY KEY
);
