package dev.tally.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.store.Day;
import dev.tally.store.Ledger;
import dev.tally.store.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Makes each of a day's rows stored + partial. Repeating it with the same epoch changes nothing.
 */
final class DayWriter {
  private final Ledger ledger;
  private final Scheduler scheduler;
  private final CommitListener listener;
  private final RowCache cache;

  /**
   * What a day's unacknowledged write was built on. A second read could differ, if a recovery gave
   * up a write that reached one replica, and two writes under one epoch would mix their cells.
   */
  private final Map<Day, DayRows> bases = new HashMap<>();

  DayWriter(Ledger ledger, Scheduler scheduler, CommitListener listener, long cacheBytes) {
    this.ledger = ledger;
    this.scheduler = scheduler;
    this.listener = listener;
    this.cache = new RowCache(cacheBytes);
  }

  /** Days of equal rank are best written one after another. */
  long rank(Day day) {
    return ledger.indexRank(day);
  }

  /** Called on the scheduler's thread, and completes on it. */
  CompletableFuture<Void> write(Day day, List<Partial> partials, long epoch) {
    long earliest = earliestQuarter(partials);
    DayRows cached = bases.containsKey(day) ? bases.remove(day) : cache.take(day);
    CompletableFuture<DayRows> stored;
    if (cached != null && cached.knownFrom() <= earliest) {
      stored = completedFuture(cached);
    } else {
      listener.dayRead();
      stored = ledger.read(day).thenApplyAsync(rows -> new DayRows(day.start(), rows), scheduler);
    }
    return stored.thenCompose(
        before -> {
          // Checked after the read: a day that expired meanwhile must not restart from nothing.
          long now = scheduler.now().getEpochSecond();
          if (day.start() < day.counter().retainedFrom(now)) {
            return completedFuture(null);
          }
          List<Row> rows = before.fold(partials, epoch);
          bases.put(day, before);
          int timeToLive = day.counter().timeToLive(day.start(), now);
          CompletableFuture<Void> listed =
              before.rows().isEmpty() ? ledger.index(day, timeToLive) : completedFuture(null);
          return listed
              .thenCompose(unused -> ledger.write(day, rows, epoch, timeToLive))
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
      earliest = Math.min(earliest, partial.cell().quarter());
    }
    return earliest;
  }
}
