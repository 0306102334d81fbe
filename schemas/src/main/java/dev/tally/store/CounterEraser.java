package dev.tally.store;

import java.util.concurrent.TimeUnit;

/** Removes all that the store holds of a counter. */
public interface CounterEraser {
  /**
   * How far the timestamps of the key index lie ahead of the epochs that write them. The first
   * release stamped an entry with its day, which can be tomorrow, and an erasure must outrank that.
   */
  long INDEX_LEAD_MICROS = TimeUnit.DAYS.toMicros(1);

  /**
   * Blocks until it is done. It can be cut short and repeated, and run by several at once.
   *
   * @param timestamp in µs, above that of every write of the counter
   * @return whether there was anything to remove
   */
  boolean erase(int counterId, boolean hasLines, long timestamp) throws InterruptedException;
}
