-- `defaults` is a JSON object, as text for the reason that `filter` is.
-- `each` is a reserved word, so every statement must quote it.
-- The columns may exist: a dump of this table alone brings them, and leaves Flyway's history as it was.
SET @add_columns = IF(
  EXISTS (SELECT 1 FROM information_schema.columns
          WHERE table_schema = DATABASE() AND table_name = 'counters' AND column_comment = 'tally:3'),
  'DO 0',
  'ALTER TABLE counters
     ADD value_expression TEXT         NULL COMMENT ''tally:3'',
     ADD `defaults`       MEDIUMTEXT   NULL COMMENT ''tally:3'',
     ADD `each`           VARCHAR(255) NULL COMMENT ''tally:3''');
PREPARE add_columns FROM @add_columns;
EXECUTE add_columns;
DEALLOCATE PREPARE add_columns;
