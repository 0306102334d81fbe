package dev.tally.service.admin;

import dev.tally.mysql.CounterChange;
import dev.tally.mysql.CounterTable;
import dev.tally.mysql.MySqlUnavailable;
import dev.tally.service.http.Problem;
import dev.tally.service.http.WorkerThreads;
import dev.tally.settings.Settings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs work on the counters table off the event loops. No request queues long behind others. */
final class TableExecutor implements AutoCloseable {
  private static final int MAX_QUEUED = 1_024;
  private static final long MAX_QUEUED_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final CounterTable table;
  private final ExecutorService threads =
      WorkerThreads.bounded(
          "tally-mysql",
          CounterTable.CONNECTIONS,
          MAX_QUEUED,
          "Too many requests are waiting for MySQL.");

  TableExecutor(Settings.MySql mysql) {
    table = new CounterTable(mysql);
  }

  <T> CompletableFuture<T> read(CounterTable.TableWork<T> work) {
    return submit(() -> table.read(work));
  }

  <T> CompletableFuture<T> write(@Nullable String by, CounterTable.TableWork<T> work) {
    return submit(() -> table.write(by, work));
  }

  CompletableFuture<List<CounterChange>> history(@Nullable String name, int before, int limit) {
    return submit(() -> table.history(name, before, limit));
  }

  /** Blocks the caller. */
  void recordSql() {
    table.recordSql();
  }

  private <T> CompletableFuture<T> submit(Supplier<T> work) {
    long queued = System.nanoTime();
    try {
      return CompletableFuture.supplyAsync(() -> run(work, queued), threads);
    } catch (Problem full) {
      // Not thrown, so that a read can fall back on the topic.
      return CompletableFuture.failedFuture(full);
    }
  }

  private static <T> T run(Supplier<T> work, long queued) {
    if (System.nanoTime() - queued > MAX_QUEUED_NANOS) {
      throw new Problem(Problem.Code.UNAVAILABLE, "MySQL is answering slowly, or not at all.");
    }
    try {
      return work.get();
    } catch (MySqlUnavailable e) {
      throw new Problem(Problem.Code.UNAVAILABLE, e.getMessage());
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    table.close();
  }
}
