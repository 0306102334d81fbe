package dev.tally.bucket;

import java.util.ArrayList;
import java.util.List;

/** The fewest buckets that cover a range exactly once, as spans in time order. */
public record RangePlan(List<Span> spans) {

  /** Consecutive buckets of one grain, from {@code from} up to but not including {@code to}. */
  public record Span(Grain grain, long from, long to) {
    public long size() {
      return (to - from) / grain.seconds();
    }
  }

  /** Floors both bounds to the quarter hour. An empty or reversed range has no spans. */
  public static RangePlan cover(long fromTime, long toTime) {
    long from = Grain.QUARTER.floor(fromTime);
    long to = Grain.QUARTER.floor(toTime);
    List<Span> spans = new ArrayList<>(5);
    cover(Grain.DAY, from, to, spans);
    return new RangePlan(spans);
  }

  private static void cover(Grain grain, long from, long to, List<Span> spans) {
    if (from >= to) {
      return;
    }
    Grain finer = grain == Grain.DAY ? Grain.HOUR : Grain.QUARTER;
    long first = grain.ceil(from);
    long last = grain.floor(to);
    if (first >= last) {
      cover(finer, from, to, spans);
    } else {
      cover(finer, from, first, spans);
      spans.add(new Span(grain, first, last));
      cover(finer, last, to, spans);
    }
  }
}
