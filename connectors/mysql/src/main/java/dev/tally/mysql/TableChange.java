package dev.tally.mysql;

import java.util.List;

/**
 * The net effect of one transaction on the counters table.
 *
 * @param whole the rows are all that the table holds, as after a snapshot or a TRUNCATE
 */
public record TableChange(boolean whole, List<CounterRow> rows, List<Integer> deletedIds) {}
