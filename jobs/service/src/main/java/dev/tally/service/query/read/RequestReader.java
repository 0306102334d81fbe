package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Grain;
import dev.tally.bucket.RangePlan;
import dev.tally.bucket.RangePlan.Span;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterShape;
import dev.tally.service.http.Problem;
import dev.tally.store.BucketRead;
import dev.tally.store.KeyRead;
import dev.tally.store.StoredBucket;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request's view of the store: one {@code now}, one arrival and one admission. Thread-safe. */
public record RequestReader(
    ReadPath path,
    ReadAdmission.Ticket ticket,
    Instant now,
    long arrival,
    boolean fresh,
    int periodsAtOnce) {

  /** A key's events within retention, between two quarter hours given as Unix seconds. */
  public CompletableFuture<Aggregate> total(Counter counter, String key, long from, long to) {
    countLookup();
    CounterShape shape = counter.shape();
    long start = Math.max(from, earliest(counter));
    if (start >= to) {
      return completedFuture(new Aggregate(shape.aggregation()));
    }
    int first = shape.period(start);
    if (to <= shape.periodEnd(first)) {
      return withinPeriod(counter, key, start, to);
    }
    return periods(counter, first, shape.period(to - 1))
        .thenCompose(
            periods ->
                Fanout.map(
                    periods,
                    periodsAtOnce,
                    period ->
                        withinPeriod(
                            counter,
                            key,
                            Math.max(start, shape.periodStart(period)),
                            Math.min(to, shape.periodEnd(period)))))
        .thenApply(
            parts -> {
              Aggregate total = new Aggregate(shape.aggregation());
              parts.forEach(total::merge);
              return total;
            });
  }

  void countLookup() {
    path.lookups.increment();
  }

  /** The first day retained. No event is from before 1971, and no period is from before year 0. */
  long earliest(Counter counter) {
    return Math.max(0, counter.shape().retainedFrom(now.getEpochSecond()));
  }

  /** A midnight after every event, since none is more than a day ahead of the clock. */
  long latest() {
    return Grain.DAY.floor(now.getEpochSecond()) + 2L * Grain.DAY.seconds();
  }

  /** The counter's periods that overlap a range, in order. */
  CompletableFuture<List<Integer>> listedPeriods(Counter counter, long from, long to) {
    if (from >= to) {
      return completedFuture(List.of());
    }
    CounterShape shape = counter.shape();
    return path.periods
        .get(counter.id(), arrival, maxAge(counter), this::refusal)
        .thenApply(
            all ->
                all.stream()
                    .filter(p -> from < shape.periodEnd(p) && shape.periodStart(p) < to)
                    .toList());
  }

  CompletableFuture<List<StoredBucket>> buckets(BucketRead read) {
    Problem refusal = refusal();
    return refusal != null
        ? failedFuture(refusal)
        : path.buckets.load(read, arrival).thenApply(SharedLoads.Loaded::value);
  }

  CompletableFuture<List<String>> keys(KeyRead read) {
    Problem refusal = refusal();
    return refusal != null ? failedFuture(refusal) : path.keys(read);
  }

  /**
   * Two periods are probed blindly. For more, the counter's list says which exist. It is held to
   * the same age as the buckets, so it hides none that the answer owes.
   */
  private CompletableFuture<List<Integer>> periods(Counter counter, int first, int last) {
    CounterShape shape = counter.shape();
    if (shape.period(shape.periodEnd(first)) == last) {
      return completedFuture(List.of(first, last));
    }
    return listedPeriods(counter, shape.periodStart(first), shape.periodEnd(last));
  }

  private CompletableFuture<Aggregate> withinPeriod(
      Counter counter, String key, long from, long to) {
    return isCached(counter, fresh)
        ? fromLines(counter, key, from, to)
        : fromStore(counter, key, from, to);
  }

  private CompletableFuture<Aggregate> fromStore(Counter counter, String key, long from, long to) {
    Problem refusal = refusal();
    if (refusal != null) {
      return failedFuture(refusal);
    }
    CompletableFuture<Aggregate> total = nothingYet(counter);
    for (BucketRead read : BucketRead.covering(counter.shape(), key, from, to)) {
      total =
          total.thenCombine(
              path.buckets.load(read, arrival),
              (sum, loaded) -> {
                loaded.value().forEach(bucket -> sum.merge(bucket.total()));
                return sum;
              });
    }
    return total;
  }

  private CompletableFuture<Aggregate> fromLines(Counter counter, String key, long from, long to) {
    List<Span> spans = RangePlan.cover(from, to).spans();
    CompletableFuture<Aggregate> total = nothingYet(counter);
    for (BucketRead read : CacheLine.holding(counter.shape(), key, spans)) {
      total =
          total.thenCombine(
              path.lines.get(read, arrival, maxAge(counter), this::refusal),
              (sum, line) -> line.addTo(sum, spans));
    }
    return total;
  }

  /** Why this request may not wait for the store, or null if it may. */
  private @Nullable Problem refusal() {
    Problem away = path.breaker.refusal();
    return away != null ? away : ticket.enter();
  }

  /** Whether a counter's totals may come from the cache, for a request that is fresh or not. */
  public static boolean isCached(Counter counter, boolean fresh) {
    return !fresh && counter.definition().cacheMillis() > 0;
  }

  private long maxAge(Counter counter) {
    return fresh ? 0 : TimeUnit.MILLISECONDS.toNanos(counter.definition().cacheMillis());
  }

  private static CompletableFuture<Aggregate> nothingYet(Counter counter) {
    return completedFuture(new Aggregate(counter.shape().aggregation()));
  }
}
