-- It only adds, so earlier releases go on using the keyspace.

-- An itemized counter's lines. They are written before the buckets that count them.
CREATE TABLE IF NOT EXISTS lines (
  counter_id int,
  key text,
  start timestamp,  -- the UTC day for page 0, and otherwise the quarter hour
  page int,
  time timestamp,   -- the second that a row's lines share
  last bigint,      -- the number of its last line, within the quarter hour
  block blob,       -- its first byte is its format version
  PRIMARY KEY ((counter_id, key, start, page), time, last)
);

-- A row for each key that an erasure removed, only so that they can be counted. It expires.
CREATE TABLE IF NOT EXISTS erased_keys (
  erasure bigint,
  shard int,
  digest uuid,
  PRIMARY KEY ((erasure, shard), digest)
);

-- What became of the events since the job last started.
CREATE TABLE IF NOT EXISTS activity (
  job text PRIMARY KEY,
  run uuid,
  since timestamp,
  events text       -- JSON with a format version
);
