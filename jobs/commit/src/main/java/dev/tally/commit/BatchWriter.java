package dev.tally.commit;

import dev.tally.store.KeyDay;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Writes one batch's days, a bounded number at a time. Confined to the scheduler's thread. */
final class BatchWriter {
  private final Deque<Map.Entry<KeyDay, List<Partial>>> unwritten;
  private final long epoch;
  private final DayWriter days;
  private final CommitScheduler scheduler;
  private final int concurrency;
  private CompletableFuture<Void> round = new CompletableFuture<>();
  private @Nullable Throwable failure;
  private int inFlight;

  BatchWriter(SealedBatch batch, DayWriter days, CommitScheduler scheduler, int concurrency) {
    Map<KeyDay, List<Partial>> byDay = new LinkedHashMap<>();
    for (Partial partial : batch.partials()) {
      byDay.computeIfAbsent(partial.window().day(), unused -> new ArrayList<>(1)).add(partial);
    }
    Map<Long, List<Map.Entry<KeyDay, List<Partial>>>> byRank = new LinkedHashMap<>();
    for (Map.Entry<KeyDay, List<Partial>> day : byDay.entrySet()) {
      byRank.computeIfAbsent(days.rank(day.getKey()), unused -> new ArrayList<>()).add(day);
    }
    this.unwritten = new ArrayDeque<>(byDay.size());
    byRank.values().forEach(unwritten::addAll);
    this.epoch = batch.seal().epoch();
    this.days = days;
    this.scheduler = scheduler;
    this.concurrency = concurrency;
  }

  /**
   * Writes the days not yet acknowledged. One fails, and the store is replaced in that outage. So
   * no more start, the round ends once nothing is in flight, and the next round checks the head.
   */
  CompletableFuture<Void> writeRest() {
    round = new CompletableFuture<>();
    failure = null;
    fill();
    return round;
  }

  private void fill() {
    while (failure == null && inFlight < concurrency && !unwritten.isEmpty()) {
      Map.Entry<KeyDay, List<Partial>> day = unwritten.removeFirst();
      inFlight++;
      var unused =
          CompletableFuture.completedFuture(day)
              .thenCompose(next -> days.write(next.getKey(), next.getValue(), epoch))
              .whenCompleteAsync((done, failed) -> finished(day, failed), scheduler);
    }
    if (inFlight == 0 && failure == null) {
      round.complete(null);
    } else if (inFlight == 0) {
      round.completeExceptionally(failure);
    }
  }

  private void finished(Map.Entry<KeyDay, List<Partial>> day, @Nullable Throwable failed) {
    inFlight--;
    if (failed != null) {
      unwritten.addLast(day);
      failure = failure == null || StoreRetries.isFinal(failed) ? failed : failure;
    }
    fill();
  }
}
