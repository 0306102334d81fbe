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
import java.util.Comparator;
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

  /** The most that one query searches for the first data. */
  private static final long SEARCHED_SECONDS = 32L * Grain.DAY.seconds();

  /** The key's first quarter hour with data. With none before {@code to}, no less than that. */
  public CompletableFuture<Long> firstQuarter(long to) {
    return reading
        .listedPeriods(counter, reading.earliest(counter), to)
        .thenCompose(periods -> firstQuarter(periods, to));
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
        () -> reading.listedPeriods(counter, retained, to).thenCompose(points::read));
  }

  private CompletableFuture<Long> firstQuarter(List<PeriodRange> periods, long to) {
    if (periods.isEmpty()) {
      return completedFuture(to);
    }
    PeriodRange part = periods.get(0);
    return stored(new Span(Grain.DAY, part.from(), Grain.DAY.ceil(part.to())))
        .thenCompose(days -> firstQuarterIn(days, to))
        .thenCompose(
            first ->
                first < to
                    ? completedFuture(first)
                    : firstQuarter(periods.subList(1, periods.size()), to));
  }

  /** A day whose corrections cancel out may or may not have a quarter hour with data. */
  private CompletableFuture<Long> firstQuarterIn(List<StoredBucket> days, long to) {
    if (days.isEmpty() || start(days.get(0)) >= to) {
      return completedFuture(to);
    }
    long from = start(days.get(0));
    int last = 0;
    while (!days.get(last).total().hasData()
        && last + 1 < days.size()
        && start(days.get(last + 1)) < from + SEARCHED_SECONDS) {
      last++;
    }
    List<StoredBucket> later = days.subList(last + 1, days.size());
    return stored(new Span(Grain.QUARTER, from, start(days.get(last)) + Grain.DAY.seconds()))
        .thenCompose(
            quarters ->
                quarters.stream()
                    .filter(quarter -> quarter.total().hasData())
                    .findFirst()
                    .map(first -> completedFuture(start(first)))
                    .orElseGet(() -> firstQuarterIn(later, to)));
  }

  /** In the order of time. */
  private CompletableFuture<List<StoredBucket>> stored(Span span) {
    return reading
        .buckets(new BucketRead(counter.shape(), key, List.of(span)))
        .thenApply(
            found -> found.stream().sorted(Comparator.comparingLong(SeriesReader::start)).toList());
  }

  private static long start(StoredBucket stored) {
    return stored.bucket().start();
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

    CompletableFuture<List<Figure>> read(List<PeriodRange> periods) {
      return Fanout.map(periods, 1, part -> read(part.from(), part.to()))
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
