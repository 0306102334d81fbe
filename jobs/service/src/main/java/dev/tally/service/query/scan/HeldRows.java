package dev.tally.service.query.scan;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Rows that are all known. */
final class HeldRows implements RowSource<GroupRow> {
  private static final int ROWS_AT_ONCE = 256;

  private final List<GroupRow> rows;
  private int given;

  HeldRows(List<GroupRow> rows) {
    this.rows = rows;
  }

  @Override
  public CompletableFuture<List<GroupRow>> next() {
    int first = given;
    given = Math.min(rows.size(), given + ROWS_AT_ONCE);
    return completedFuture(rows.subList(first, given));
  }

  @Override
  public boolean hasEnded() {
    return given == rows.size();
  }

  @Override
  public long heldBytes() {
    return rows.stream().mapToLong(GroupRow::bytes).sum();
  }
}
