package dev.tally.store;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The store, as the commit rules see it. Every call is made at a quorum. A write that failed may
 * still have landed on some replicas, or may land later.
 */
public interface CommitStore {
  CompletableFuture<Optional<StoreHead>> head();

  /** Compare-and-set: false if there is a head already. */
  CompletableFuture<Boolean> createHead(StoreHead head);

  /** Compare-and-set: false if the head is no longer {@code expected}. */
  CompletableFuture<Boolean> replaceHead(StoreHead expected, StoreHead replacement);

  /** All the day's rows, in every grain. */
  CompletableFuture<List<BucketRow>> read(KeyDay day);

  /** Lists the key and its period, for at least as long as the day's rows live. */
  CompletableFuture<Void> index(KeyDay day, int timeToLive);

  /** Days of equal rank are listed in one place, so indexing them at the same time costs less. */
  default long indexRank(KeyDay day) {
    return 0;
  }

  /** Writes absolute values, with the epoch as the write's timestamp. A TTL of 0 means none. */
  CompletableFuture<Void> write(KeyDay day, List<BucketRow> rows, long epoch, int timeToLive);

  /** Replaces the same key groups' progress, unless that has a later epoch. */
  CompletableFuture<Void> record(OwnerProgress progress);

  CompletableFuture<JobProgress> jobProgress();

  CompletableFuture<Void> halt(HaltRecord halt);

  /** Removes this halt, and none recorded after it. */
  CompletableFuture<Void> clear(HaltRecord halt);
}
