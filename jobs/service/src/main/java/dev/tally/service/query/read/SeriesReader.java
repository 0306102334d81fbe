package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Figure;
import dev.tally.bucket.Grain;
import dev.tally.bucket.Percentile;
import dev.tally.bucket.RangePlan.Span;
import dev.tally.counter.Counter;
import dev.tally.store.BucketRead;
import dev.tally.store.StoredBucket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Reads one key as a series. Times are quarter hours, in Unix seconds. */
public record SeriesReader(RequestReader reading, Counter counter, String key) {
  private static final int READS_AT_ONCE = 8;

  /** The steps of sketches that are open at once. */
  private static final int OPEN_SKETCHES = 500;

  /** A closed step's start and value. */
  private static final int POINT_BYTES = 64;

  /** The key's first quarter hour with data. With none before {@code to}, no less than that. */
  public CompletableFuture<Long> firstQuarter(long to) {
    long from = reading.earliest(counter);
    return reading
        .listedPeriods(counter, from, to)
        .thenCompose(periods -> firstQuarter(periods, from, to));
  }

  /**
   * The value of each step, of which only the part within the range counts. Periods are read in
   * turn, sketches in slices of those, and a step is closed once it is passed.
   */
  public CompletableFuture<List<Figure>> values(
      long[] starts, long from, long to, Percentile percentile) {
    reading.countLookup();
    long retained = Math.max(from, reading.earliest(counter));
    Points points = new Points(starts, percentile);
    return reading.inTurn(
        points.maxBytes() + SeriesPlan.maxBytes(starts, retained, to),
        () ->
            reading
                .listedPeriods(counter, retained, to)
                .thenCompose(periods -> points.read(periods, retained, to)));
  }

  private CompletableFuture<Long> firstQuarter(List<Integer> periods, long from, long to) {
    if (periods.isEmpty()) {
      return completedFuture(to);
    }
    long end = counter.shape().periodEnd(periods.get(0));
    return first(
            new Span(Grain.DAY, Math.max(from, counter.shape().periodStart(periods.get(0))), end))
        .thenCompose(
            day ->
                day < end
                    ? first(new Span(Grain.QUARTER, day, day + Grain.DAY.seconds()))
                    : firstQuarter(periods.subList(1, periods.size()), from, to));
  }

  /** The start of the span's first stored bucket, or else the span's end. */
  private CompletableFuture<Long> first(Span span) {
    return reading
        .buckets(new BucketRead(counter.shape(), key, List.of(span)))
        .thenApply(
            found -> found.stream().mapToLong(b -> b.bucket().start()).min().orElse(span.to()));
  }

  private final class Points {
    private final long[] starts;
    private final Percentile percentile;
    private final Map<Integer, Aggregate> open = new HashMap<>();
    private final List<Figure> closed = new ArrayList<>();

    private final int openAtOnce;

    Points(long[] starts, Percentile percentile) {
      this.starts = starts;
      this.percentile = percentile;
      openAtOnce = counter.shape().aggregation().hasSketches() ? OPEN_SKETCHES : Integer.MAX_VALUE;
    }

    long maxBytes() {
      long totalBytes = Aggregate.maxBytes(counter.shape().aggregation());
      return totalBytes * Math.min(starts.length, openAtOnce) + (long) POINT_BYTES * starts.length;
    }

    CompletableFuture<List<Figure>> read(List<Integer> periods, long from, long to) {
      return Fanout.map(
              periods,
              1,
              period ->
                  read(
                      Math.max(from, counter.shape().periodStart(period)),
                      Math.min(to, counter.shape().periodEnd(period))))
          .thenApply(done -> closeUpTo(Long.MAX_VALUE));
    }

    /** Reads a range within one period. */
    private CompletableFuture<Boolean> read(long from, long to) {
      int found = Arrays.binarySearch(starts, from);
      long beyond = (found < 0 ? -found - 2L : found) + openAtOnce;
      long end = beyond < starts.length ? Math.min(to, starts[(int) beyond]) : to;
      SeriesPlan plan = new SeriesPlan(starts, from, end);
      return Fanout.map(
              plan.queries(counter.shape()),
              READS_AT_ONCE,
              spans ->
                  reading
                      .buckets(new BucketRead(counter.shape(), key, spans))
                      .thenAccept(buckets -> add(plan, buckets)))
          .thenApply(done -> closeUpTo(end))
          .thenCompose(passed -> end < to ? read(end, to) : completedFuture(true));
    }

    synchronized List<Figure> closeUpTo(long time) {
      for (int i = closed.size(); i < starts.length; i++) {
        if ((i + 1 < starts.length ? starts[i + 1] : Long.MAX_VALUE) > time) {
          break;
        }
        Aggregate total = open.remove(i);
        closed.add(
            (total == null ? new Aggregate(counter.shape().aggregation()) : total)
                .figure(percentile));
      }
      return closed;
    }

    private synchronized void add(SeriesPlan plan, List<StoredBucket> found) {
      for (StoredBucket stored : found) {
        Integer point = plan.point(stored.bucket());
        if (point != null) {
          open.computeIfAbsent(point, unused -> new Aggregate(counter.shape().aggregation()))
              .merge(stored.total());
        }
      }
    }
  }
}
