package dev.tally.commit;

import dev.tally.bucket.Grain;
import dev.tally.bucket.Increment;
import dev.tally.counter.CounterShape;
import dev.tally.store.KeyDay;

/** One key's 15-minute event-time window. */
public record WindowKey(CounterShape counter, String key, long quarterStartSecond) {
  static WindowKey of(Increment increment) {
    long quarterStartSecond = Grain.QUARTER.floor(increment.time().getEpochSecond());
    return new WindowKey(increment.counter().shape(), increment.key(), quarterStartSecond);
  }

  KeyDay day() {
    return new KeyDay(counter, key, Grain.DAY.floor(quarterStartSecond));
  }

  // Written out, since each increment is looked up by its window. A counter's id decides its shape.
  @Override
  public int hashCode() {
    return key.hashCode() + (int) quarterStartSecond * 0x9E3779B9;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof WindowKey window
        && quarterStartSecond == window.quarterStartSecond
        && counter.id() == window.counter.id()
        && key.equals(window.key);
  }
}
