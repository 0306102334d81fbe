package dev.tally.commit;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Increment;

/** Events of one window that the store does not have yet. */
public record Partial(WindowKey window, Aggregate aggregate) {
  public static Partial of(Increment increment) {
    Aggregate aggregate = new Aggregate(increment.counter().shape().aggregation());
    aggregate.add(increment);
    return new Partial(WindowKey.of(increment), aggregate);
  }
}
