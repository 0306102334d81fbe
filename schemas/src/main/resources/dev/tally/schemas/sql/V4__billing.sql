-- The service writes `closings`, which is JSON, and `closed_before`, the Unix second that it comes to.
-- The columns may exist: a dump of this table alone brings them, and leaves Flyway's history as it was.
SET @add_columns = IF(
  EXISTS (SELECT 1 FROM information_schema.columns
          WHERE table_schema = DATABASE() AND table_name = 'counters' AND column_comment = 'tally:4'),
  'DO 0',
  'ALTER TABLE counters
     ADD itemized      TINYINT(1)   NOT NULL DEFAULT 0          COMMENT ''tally:4'',
     ADD late          VARCHAR(255) NOT NULL DEFAULT ''reject'' COMMENT ''tally:4'',
     ADD closed_before BIGINT       NULL                        COMMENT ''tally:4'',
     ADD closings      MEDIUMTEXT   NULL                        COMMENT ''tally:4''');
PREPARE add_columns FROM @add_columns;
EXECUTE add_columns;
DEALLOCATE PREPARE add_columns;

-- The service asks here for an erasure, and the config job publishes it. Times are in UTC.
-- `request` is JSON. It names the erased values until `forgotten_at`, and then only its id.
CREATE TABLE IF NOT EXISTS erasures (
  id           BIGINT      NOT NULL,
  request      MEDIUMTEXT  NOT NULL COMMENT 'tally:4',
  requested_by TEXT        NULL,
  requested_at DATETIME(6) NULL,
  done_at      DATETIME(6) NULL,
  erased_keys  BIGINT      NULL,
  forgotten_at DATETIME(6) NULL,
  PRIMARY KEY (id),
  KEY erasures_forgotten (forgotten_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
