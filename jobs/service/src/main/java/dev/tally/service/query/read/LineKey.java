package dev.tally.service.query.read;

import dev.tally.bucket.Grain;
import dev.tally.bucket.RangePlan.Span;
import dev.tally.counter.CounterShape;
import dev.tally.store.BucketRead;
import java.util.ArrayList;
import java.util.List;

/**
 * Names a {@link CacheLine}: a key's day buckets of one period, or its finer buckets of one day.
 * Lines lie on a fixed grid, so the next quarter hour's queries need the same ones.
 *
 * @param day the day's first second, or {@link #ALL_DAYS}
 */
record LineKey(CounterShape counter, String key, int period, long day) {
  private static final long ALL_DAYS = Long.MIN_VALUE;

  /** The lines that hold these spans of one period, each once. No two lines share a bucket. */
  static List<LineKey> holding(CounterShape counter, String key, int period, List<Span> spans) {
    List<LineKey> lines = new ArrayList<>(3);
    long heldTo = Long.MIN_VALUE;
    for (Span span : spans) {
      if (span.grain() == Grain.DAY) {
        lines.add(new LineKey(counter, key, period, ALL_DAYS));
        continue;
      }
      while (heldTo < span.to()) {
        long day = Math.max(heldTo, Grain.DAY.floor(span.from()));
        lines.add(new LineKey(counter, key, period, day));
        heldTo = day + Grain.DAY.seconds();
      }
    }
    return lines;
  }

  /** The query that loads the line. */
  BucketRead read() {
    long end = day + Grain.DAY.seconds();
    return new BucketRead(
        counter,
        key,
        day == ALL_DAYS
            ? List.of(new Span(Grain.DAY, counter.periodStart(period), counter.periodEnd(period)))
            : List.of(new Span(Grain.QUARTER, day, end), new Span(Grain.HOUR, day, end)));
  }
}
