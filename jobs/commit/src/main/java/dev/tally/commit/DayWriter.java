package dev.tally.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.store.BucketRow;
import dev.tally.store.CommitStore;
import dev.tally.store.KeyDay;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Makes each of a day's rows stored + partial. Repeating it with the same epoch changes nothing.
 */
final class DayWriter {
  private final CommitStore store;
  private final CommitScheduler scheduler;
  private final CommitListener listener;
  private final RowCache cache;

  /**
   * What a day's unacknowledged write was built on. A second read could differ, if a recovery gave
   * up a write that reached one replica, and two writes under one epoch would mix their cells.
   */
  private final Map<KeyDay, DayRows> bases = new HashMap<>();

  DayWriter(
      CommitStore store, CommitScheduler scheduler, CommitListener listener, long cacheBytes) {
    this.store = store;
    this.scheduler = scheduler;
    this.listener = listener;
    this.cache = new RowCache(cacheBytes);
  }

  /** Days of equal rank are best written one after another. */
  long rank(KeyDay day) {
    return store.indexRank(day);
  }

  /** Called on the scheduler's thread, and completes on it. */
  CompletableFuture<Void> write(KeyDay day, List<Partial> partials, long epoch) {
    long earliest = earliestQuarter(partials);
    DayRows cached = bases.containsKey(day) ? bases.remove(day) : cache.take(day);
    CompletableFuture<DayRows> stored;
    if (cached != null && cached.knownFrom() <= earliest) {
      stored = completedFuture(cached);
    } else {
      listener.dayRead();
      stored = store.read(day).thenApplyAsync(rows -> new DayRows(day.start(), rows), scheduler);
    }
    return stored.thenCompose(
        before -> {
          // Checked after the read: a day that expired meanwhile must not restart from nothing.
          long now = scheduler.now().getEpochSecond();
          if (day.start() < day.counter().retainedFrom(now)) {
            return completedFuture(null);
          }
          List<BucketRow> rows = before.fold(partials, epoch);
          bases.put(day, before);
          int timeToLive = day.counter().timeToLive(day.start(), now);
          CompletableFuture<Void> listed =
              before.rows().isEmpty() ? store.index(day, timeToLive) : completedFuture(null);
          return listed
              .thenCompose(unused -> store.write(day, rows, epoch, timeToLive))
              .thenRunAsync(
                  () -> {
                    bases.remove(day);
                    cache.put(day, before.after(rows, earliest));
                    listener.dayWritten(rows.size());
                  },
                  scheduler);
        });
  }

  private static long earliestQuarter(List<Partial> partials) {
    long earliest = Long.MAX_VALUE;
    for (Partial partial : partials) {
      earliest = Math.min(earliest, partial.window().quarterStart());
    }
    return earliest;
  }
}
