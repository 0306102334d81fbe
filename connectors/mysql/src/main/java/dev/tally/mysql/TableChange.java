package dev.tally.mysql;

import java.util.List;

/**
 * The net effect of one transaction on the counters table.
 *
 * @param whole the rows are all that the table holds, as after a snapshot or a TRUNCATE
 * @param purges those that the transaction made. A snapshot has all that were ever made
 * @param erasures the rows that it wrote there, by id. A snapshot has all
 */
public record TableChange(
    boolean whole,
    List<CounterRow> rows,
    List<Integer> deletedIds,
    List<PurgeRequest> purges,
    List<ErasureRow> erasures) {
  public static final TableChange NONE = new TableChange(false, List.of(), List.of(), List.of());

  public TableChange(
      boolean whole, List<CounterRow> rows, List<Integer> deletedIds, List<PurgeRequest> purges) {
    this(whole, rows, deletedIds, purges, List.of());
  }
}
