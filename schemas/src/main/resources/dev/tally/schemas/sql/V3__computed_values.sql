-- `defaults` is a JSON object, as text for the reason that `filter` is.
-- `each` is a reserved word, so every statement must quote it.
ALTER TABLE counters
  ADD value_expression TEXT         NULL COMMENT 'tally:3',
  ADD `defaults`       MEDIUMTEXT   NULL COMMENT 'tally:3',
  ADD `each`           VARCHAR(255) NULL COMMENT 'tally:3';
