package dev.tally.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.store.BucketRow;
import dev.tally.store.CommitStore;
import dev.tally.store.KeyDay;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Makes each of a day's rows stored + partial. A repeat with the same epoch changes nothing. */
final class DayWriter {
  private final CommitStore store;
  private final CommitScheduler scheduler;
  private final CommitListener listener;
  private final RowCache cache;

  /**
   * What a day's unacknowledged write was built on. A recovery gives up a write that reached one
   * replica. Our first read misses that replica, our write times out, and a second read meets it.
   * Two different rows would then carry one timestamp, and the store would mix their cells.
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
    long firstSecond =
        partials.stream().mapToLong(p -> p.window().quarterStartSecond()).min().orElseThrow();
    DayRows cached = bases.containsKey(day) ? bases.remove(day) : cache.take(day);
    CompletableFuture<DayRows> stored;
    if (cached != null && cached.knownFromSecond() <= firstSecond) {
      stored = completedFuture(cached);
    } else {
      listener.dayRead();
      stored = store.read(day).thenApplyAsync(rows -> new DayRows(day.start(), rows), scheduler);
    }
    return stored.thenCompose(
        before -> {
          // A batch waits out a long outage, in which the day's rows expire. The read finds none,
          // and the total would restart from this batch. So the deadline is checked after the read.
          long nowSecond = scheduler.now().getEpochSecond();
          if (day.start() < day.counter().retainedFrom(nowSecond)) {
            return completedFuture(null);
          }
          List<BucketRow> rows = before.fold(partials, epoch);
          bases.put(day, before);
          int ttlSeconds = day.counter().timeToLive(day.start(), nowSecond);
          // Were the rows first and the task died, its successor would find them and list nothing.
          CompletableFuture<Void> listed =
              before.rows().isEmpty() ? store.index(day, ttlSeconds) : completedFuture(null);
          return listed
              .thenCompose(unused -> store.write(day, rows, epoch, ttlSeconds))
              .thenRunAsync(
                  () -> {
                    bases.remove(day);
                    cache.put(day, before.after(rows, firstSecond));
                    listener.dayWritten(rows.size());
                  },
                  scheduler);
        });
  }
}
