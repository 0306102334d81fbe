package dev.tally.service.admin;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterDefinition;
import dev.tally.store.CounterEraser;
import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import dev.tally.store.OwnerProgress;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a deleted counter may be erased. All that it must remember is in the counters topic
 * and the store, so a restart resumes it and instances need not know of each other.
 */
final class CounterPurger {
  private static final Logger LOG = LoggerFactory.getLogger(CounterPurger.class);

  /**
   * The key index is stamped 24 hours ahead. Scylla refuses timestamps more than 3 days ahead.
   * Halfway between, either clock may be a day off.
   */
  private static final Duration AHEAD = Duration.ofDays(2);

  private final Supplier<CompletableFuture<JobProgress>> jobProgress;
  private final CounterEraser eraser;
  private final Clock clock;
  private final Set<Integer> erased = new HashSet<>();

  CounterPurger(
      Supplier<CompletableFuture<JobProgress>> jobProgress, CounterEraser eraser, Clock clock) {
    this.jobProgress = jobProgress;
    this.eraser = eraser;
    this.clock = clock;
  }

  /**
   * Erases the counters that are deleted for good, and that the job has finished writing. It
   * blocks.
   */
  void pass(Catalog catalog) throws ExecutionException, InterruptedException {
    List<Catalog.Entry> deleted =
        catalog.entries().stream()
            .filter(entry -> entry.record().deleted() && !entry.record().isKept())
            .filter(entry -> !erased.contains(entry.record().id()))
            .toList();
    if (deleted.isEmpty()) {
      return;
    }
    JobProgress job = jobProgress.get().get();
    InputPosition stored = job.stored();
    if (stored == null) {
      return;
    }
    for (Catalog.Entry entry : deleted) {
      int id = entry.record().id();
      CounterDefinition definition = entry.record().definition();
      if (stored.configVersion() >= entry.version() && stored.lastCounterId() >= id) {
        if (eraser.erase(id, definition == null || definition.itemized(), timestamp(job))) {
          LOG.info("Purged the deleted counter with id {}", id);
        }
        erased.add(id);
      }
    }
  }

  private long timestamp(JobProgress job) {
    long newestEpoch = job.cover().stream().mapToLong(OwnerProgress::epoch).max().orElseThrow();
    long ahead = TimeUnit.MILLISECONDS.toMicros(clock.instant().plus(AHEAD).toEpochMilli());
    return Math.max(ahead, newestEpoch + CounterEraser.INDEX_LEAD_MICROS + 1);
  }
}
