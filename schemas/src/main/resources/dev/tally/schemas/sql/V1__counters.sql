-- The config job validates rows, so that SQL and the HTTP API obey the same rules.
-- `filter` is text because MySQL's JSON type would round its numbers to doubles.
-- `created_at` tells a row from an earlier one with its id, and `updated_at` one edit from the next.
CREATE TABLE counters (
  id             INT           NOT NULL AUTO_INCREMENT,
  name           VARCHAR(255)  NOT NULL,
  template       VARCHAR(1024) NOT NULL,
  event_type     VARCHAR(255)  NULL,
  aggregation    VARCHAR(255)  NOT NULL DEFAULT 'count',
  value_field    VARCHAR(255)  NULL,
  `filter`       MEDIUMTEXT    NULL,
  description    VARCHAR(4000) NOT NULL DEFAULT '',
  retention_days INT           NULL,
  cache_millis   INT           NOT NULL DEFAULT 0,
  paused         TINYINT(1)    NOT NULL DEFAULT 0,
  backfill       TINYINT(1)    NOT NULL DEFAULT 0,
  created_at     DATETIME(6)   NOT NULL DEFAULT CURRENT_TIMESTAMP(6),
  created_by     VARCHAR(288)  NULL     DEFAULT (USER()),
  updated_at     DATETIME(6)   NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  PRIMARY KEY (id),
  UNIQUE KEY counters_name (name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Tally appends to this table. Triggers cannot: with a binlog, creating one takes SUPER.
-- `revision` and `definition` are of the row after the change, and null after a delete.
CREATE TABLE counter_history (
  id         INT          NOT NULL AUTO_INCREMENT,
  changed_at DATETIME(6)  NOT NULL, -- UTC
  changed_by TEXT         NULL,
  via        VARCHAR(16)  NOT NULL,
  counter_id INT          NOT NULL,
  name       VARCHAR(255) NOT NULL,
  revision   VARCHAR(64)  NULL,
  definition MEDIUMTEXT   NULL,
  PRIMARY KEY (id),
  KEY counter_history_counter (counter_id, id),
  KEY counter_history_name (name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
