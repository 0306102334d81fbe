package dev.tally.counter;

import dev.tally.json.InvalidInput;
import java.util.Locale;

/** How a counter folds its events. */
public enum Aggregation {
  COUNT(1),
  SUM(2),
  MIN(3),
  MAX(4),
  AVG(5),
  LATEST(6),
  DISTINCT(7),
  PERCENTILE(8);

  private static final Aggregation[] ALL = values();

  private final int code;

  Aggregation(int code) {
    this.code = code;
  }

  /** The number that stands for this aggregation in savepoints. It never changes. */
  public int code() {
    return code;
  }

  /** Whether its buckets can take kilobytes, where a sum takes bytes. */
  public boolean hasSketches() {
    return this == DISTINCT || this == PERCENTILE;
  }

  /** Whether its value is the plain sum of what its events add, so that a credit cancels one. */
  public boolean adds() {
    return this == COUNT || this == SUM;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Aggregation ofCode(int code) {
    for (Aggregation aggregation : ALL) {
      if (aggregation.code == code) {
        return aggregation;
      }
    }
    throw new IllegalArgumentException("Unknown aggregation code " + code);
  }

  public static Aggregation ofLabel(String label) {
    return InvalidInput.oneOf("aggregation", label, ALL, Aggregation::label);
  }
}
