package dev.tally.commit;

import dev.tally.bucket.Grain;
import dev.tally.bucket.Increment;
import dev.tally.counter.CounterShape;
import dev.tally.store.KeyDay;

/** One key's 15-minute event-time window, which starts at the Unix second {@code quarter}. */
public record WindowKey(CounterShape counter, String key, long quarterStart) {
  static WindowKey of(Increment increment) {
    long quarterStart = Grain.QUARTER.floor(increment.time().getEpochSecond());
    return new WindowKey(increment.counter().shape(), increment.key(), quarterStart);
  }

  KeyDay day() {
    return new KeyDay(counter, key, Grain.DAY.floor(quarterStart));
  }

  // Written out because every increment is looked up by its cell. A counter's id decides its shape.
  @Override
  public int hashCode() {
    return key.hashCode() + (int) quarterStart * 0x9E3779B9;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof WindowKey window
        && quarterStart == window.quarterStart
        && counter.id() == window.counter.id()
        && key.equals(window.key);
  }
}
