package dev.tally.service.query.read;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Grain;
import dev.tally.bucket.RangePlan.Span;
import dev.tally.counter.Aggregation;
import dev.tally.store.StoredBucket;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** What the cache holds for a {@link LineKey}. Immutable. */
final class CacheLine {
  private static final int LINE_BYTES = 400;
  private static final int BUCKET_BYTES = 24;

  /** The line's totals, in the order of its places. */
  private interface Totals {
    /** Merges those from {@code first} up to but not including {@code end}. */
    void addTo(Aggregate total, int first, int end);
  }

  /** By grain and then by start, as {@link #place} orders them. */
  private final long[] places;

  private final Totals totals;
  private final int bucketBytes;

  CacheLine(Aggregation aggregation, List<StoredBucket> buckets) {
    List<StoredBucket> sorted = new ArrayList<>(buckets);
    sorted.sort(Comparator.comparingLong(CacheLine::place));
    places = new long[sorted.size()];
    Aggregate[] each = new Aggregate[places.length];
    int bytes = 0;
    for (int i = 0; i < places.length; i++) {
      places[i] = place(sorted.get(i));
      each[i] = sorted.get(i).total();
      bytes += BUCKET_BYTES + each[i].weight();
    }
    bucketBytes = bytes;
    totals =
        switch (aggregation) {
          case COUNT, SUM, AVG -> runningSums(aggregation, each);
          case MIN, MAX, LATEST, DISTINCT, PERCENTILE -> oneByOne(each);
        };
  }

  /** Merges this line's part of the spans into the total, and returns the total. */
  Aggregate addTo(Aggregate total, List<Span> spans) {
    for (Span span : spans) {
      int first = firstFrom(place(span.grain(), span.from()));
      int end = firstFrom(place(span.grain(), span.to()));
      if (first < end) {
        totals.addTo(total, first, end);
      }
    }
    return total;
  }

  /** Roughly the heap that this takes with its key, in bytes. An empty line has a weight too. */
  int weight(LineKey name) {
    return LINE_BYTES + 2 * name.key().length() + bucketBytes;
  }

  /** Sums are exact, so any run of buckets is one subtraction. */
  private static Totals runningSums(Aggregation aggregation, Aggregate[] each) {
    BigDecimal[] values = new BigDecimal[each.length + 1];
    long[] events = new long[each.length + 1];
    values[0] = BigDecimal.ZERO;
    for (int i = 0; i < each.length; i++) {
      values[i + 1] = values[i].add(each[i].value());
      events[i + 1] = events[i] + each[i].events();
    }
    return (total, first, end) ->
        total.merge(
            Aggregate.ofStored(
                aggregation,
                values[end].subtract(values[first]),
                events[end] - events[first],
                null));
  }

  private static Totals oneByOne(Aggregate[] each) {
    return (total, first, end) -> {
      for (int i = first; i < end; i++) {
        total.merge(each[i]);
      }
    };
  }

  private int firstFrom(long place) {
    if (places.length == 0 || place <= places[0]) {
      return 0;
    }
    if (place > places[places.length - 1]) {
      return places.length;
    }
    int found = Arrays.binarySearch(places, place);
    return found < 0 ? -found - 1 : found;
  }

  private static long place(StoredBucket stored) {
    return place(stored.bucket().grain(), stored.bucket().start());
  }

  private static long place(Grain grain, long start) {
    return ((long) grain.seconds() << 40) + start;
  }
}
