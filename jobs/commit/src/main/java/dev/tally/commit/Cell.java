package dev.tally.commit;

import dev.tally.bucket.Grain;
import dev.tally.bucket.Increment;
import dev.tally.counter.CounterShape;
import dev.tally.store.Day;

/** One key's 15-minute event-time window, which starts at the Unix second {@code quarter}. */
public record Cell(CounterShape counter, String key, long quarter) {
  static Cell of(Increment increment) {
    long quarter = Grain.QUARTER.floor(increment.time().getEpochSecond());
    return new Cell(increment.counter().shape(), increment.key(), quarter);
  }

  Day day() {
    return new Day(counter, key, Grain.DAY.floor(quarter));
  }

  // Written out because every increment is looked up by its cell. A counter's id decides its shape.
  @Override
  public int hashCode() {
    return key.hashCode() + (int) quarter * 0x9E3779B9;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Cell cell
        && quarter == cell.quarter
        && counter.id() == cell.counter.id()
        && key.equals(cell.key);
  }
}
