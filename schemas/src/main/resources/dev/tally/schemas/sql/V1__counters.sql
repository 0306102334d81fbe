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
  updated_at     DATETIME(6)   NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  PRIMARY KEY (id),
  UNIQUE KEY counters_name (name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
