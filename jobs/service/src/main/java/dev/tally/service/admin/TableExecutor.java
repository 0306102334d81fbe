package dev.tally.service.admin;

import dev.tally.mysql.CounterChange;
import dev.tally.mysql.CounterTable;
import dev.tally.mysql.HistoryQuery;
import dev.tally.settings.Settings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs work on MySQL's tables off the event loops. */
final class TableExecutor implements AutoCloseable {
  private final CounterTable table;

  /** Writes take turns in any case. More threads would only time out on each other's lock. */
  private final TableLane writes = new TableLane("tally-mysql-write", 1);

  private final TableLane reads = new TableLane("tally-mysql-read", CounterTable.CONNECTIONS - 1);

  TableExecutor(Settings.MySql mysql) {
    table = new CounterTable(mysql);
  }

  <T> CompletableFuture<T> read(CounterTable.TableWork<T> work) {
    return reads.submit(() -> table.read(work));
  }

  <T> CompletableFuture<T> write(@Nullable String by, CounterTable.TableWork<T> work) {
    return writes.submit(() -> table.write(by, work));
  }

  <T> CompletableFuture<T> readErasures(CounterTable.ErasureWork<T> work) {
    return reads.submit(() -> table.readErasures(work));
  }

  <T> CompletableFuture<T> writeErasures(CounterTable.ErasureWork<T> work) {
    return writes.submit(() -> table.writeErasures(work));
  }

  CompletableFuture<List<CounterChange>> history(HistoryQuery query) {
    return writes.submit(
        () -> {
          table.recordSql();
          return table.history(query);
        });
  }

  /** It takes no lock, and may lack the last moment's changes in plain SQL. */
  CompletableFuture<List<CounterChange>> recordedHistory(HistoryQuery query) {
    return reads.submit(() -> table.history(query));
  }

  CompletableFuture<?> recordSql() {
    return writes.submit(
        () -> {
          table.recordSql();
          return true;
        });
  }

  @Override
  public void close() {
    writes.close();
    reads.close();
    table.close();
  }
}
