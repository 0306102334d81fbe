package dev.tally.service.query.read;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Grain;
import dev.tally.bucket.RangePlan.Span;
import dev.tally.counter.CounterShape;
import dev.tally.store.BucketRead;
import dev.tally.store.StoredBucket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * What the cache holds: a key's day buckets of one period, or its finer buckets of one day. Lines
 * lie on a fixed grid, so the next quarter hour's queries need the same ones. Immutable.
 */
final class CacheLine {
  private static final int LINE_BYTES = 400;
  private static final int BUCKET_BYTES = 24;

  /** By grain and then by start, as {@link #place} orders them. */
  private final long[] places;

  private final Aggregate[] totals;

  CacheLine(List<StoredBucket> buckets) {
    List<StoredBucket> sorted = new ArrayList<>(buckets);
    sorted.sort(Comparator.comparingLong(CacheLine::place));
    places = sorted.stream().mapToLong(CacheLine::place).toArray();
    totals = sorted.stream().map(StoredBucket::total).toArray(Aggregate[]::new);
  }

  /** The lines that hold these spans of one period, each once. No two lines share a bucket. */
  static List<BucketRead> holding(CounterShape counter, String key, List<Span> spans) {
    int period = counter.period(spans.get(0).from());
    long periodStart = counter.periodStart(period);
    long periodEnd = counter.periodEnd(period);
    List<BucketRead> lines = new ArrayList<>(3);
    long heldTo = periodStart;
    for (Span span : spans) {
      if (span.grain() == Grain.DAY) {
        lines.add(
            new BucketRead(counter, key, List.of(new Span(Grain.DAY, periodStart, periodEnd))));
        continue;
      }
      while (heldTo < span.to()) {
        long from = Math.max(heldTo, Grain.DAY.floor(span.from()));
        heldTo = from + Grain.DAY.seconds();
        List<Span> fine =
            List.of(new Span(Grain.QUARTER, from, heldTo), new Span(Grain.HOUR, from, heldTo));
        lines.add(new BucketRead(counter, key, fine));
      }
    }
    return lines;
  }

  /** Merges this line's part of the spans into the total, and returns the total. */
  Aggregate addTo(Aggregate total, List<Span> spans) {
    for (Span span : spans) {
      int found = Arrays.binarySearch(places, place(span.grain(), span.from()));
      long end = place(span.grain(), span.to());
      for (int i = found < 0 ? -found - 1 : found; i < places.length && places[i] < end; i++) {
        total.merge(totals[i]);
      }
    }
    return total;
  }

  /** Roughly the heap that this takes with its key, in bytes. An empty line has a weight too. */
  int weight(BucketRead read) {
    int bytes = LINE_BYTES + 2 * read.key().length();
    for (Aggregate total : totals) {
      bytes += BUCKET_BYTES + total.weight();
    }
    return bytes;
  }

  private static long place(StoredBucket stored) {
    return place(stored.bucket().grain(), stored.bucket().start());
  }

  private static long place(Grain grain, long start) {
    return ((long) grain.seconds() << 40) + start;
  }
}
