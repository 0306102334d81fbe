package dev.tally.service.query.read;

import dev.tally.bucket.Grain;
import dev.tally.bucket.RangePlan.Span;
import dev.tally.store.BucketRead;
import dev.tally.store.StoredBucket;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Learns from lookups which counters have sparse keys, as one with a key for each user does. The
 * store charges for every bucket that a query lists, whether or not it exists. So a sparse key is
 * cheaper to read as one slice of its quarter hours. A wrong guess costs a second query, and never
 * a wrong total. Thread-safe.
 */
final class SparseCounters {
  /** Counters whose ids are this far apart share a score. */
  private static final int SCORES = 4_096;

  private static final int SPARSE_FROM = 16;
  private static final int TOP_SCORE = 32;

  /** A slice that overflows wastes about what this many that fit have saved. */
  private static final int OVERFLOW_COST = 8;

  private final AtomicIntegerArray scores = new AtomicIntegerArray(SCORES);

  /**
   * The quarter hours that a list of buckets covers, which is in time order and has no gap. The
   * slice is whole if it brings no more buckets than the list names.
   */
  static BucketRead sliceFor(BucketRead listed) {
    List<Span> spans = listed.spans();
    Span quarters = new Span(Grain.QUARTER, spans.get(0).from(), spans.get(spans.size() - 1).to());
    return new BucketRead(listed.counter(), listed.key(), List.of(quarters), listed.limit() + 1);
  }

  boolean favourSlice(BucketRead listed) {
    return scores.get(index(listed)) >= SPARSE_FROM;
  }

  /** From the answer to the list itself. */
  void learn(BucketRead listed, List<StoredBucket> found) {
    long mostQuarters = 0;
    for (StoredBucket stored : found) {
      int quarters = stored.bucket().grain().seconds() / Grain.QUARTER.seconds();
      mostQuarters += Math.min(quarters, Math.max(stored.total().events(), stored.total().lines()));
    }
    learn(listed, mostQuarters <= listed.limit());
  }

  void learn(BucketRead listed, boolean isSparse) {
    int index = index(listed);
    int score = scores.get(index);
    int next = isSparse ? Math.min(TOP_SCORE, score + 1) : Math.max(0, score - OVERFLOW_COST);
    // A race loses one lesson. A settled score is only read, so the cores do not fight over it.
    if (next != score) {
      scores.set(index, next);
    }
  }

  private static int index(BucketRead read) {
    return Math.floorMod(read.counter().id(), SCORES);
  }
}
