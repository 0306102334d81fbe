package dev.tally.service.query.scan;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Figure;
import dev.tally.bucket.Percentile;
import java.util.List;

/**
 * What some keys come to.
 *
 * @param values those of the fields that they were grouped by
 * @param stepStart a Unix second, or 0 if the query has no step
 */
public record GroupRow(List<String> values, long stepStart, Figure figure, boolean hasData) {
  private static final int OBJECT_BYTES = 160;
  private static final int STRING_BYTES = 48;

  static GroupRow of(List<String> values, long stepStart, Aggregate total, Percentile percentile) {
    return new GroupRow(values, stepStart, total.figure(percentile), total.hasData());
  }

  /** Roughly the heap that it takes in a collection. */
  long bytes() {
    return bytes(values);
  }

  static long bytes(List<String> values) {
    long bytes = OBJECT_BYTES;
    for (String value : values) {
      bytes += STRING_BYTES + 2L * value.length();
    }
    return bytes;
  }
}
