package dev.tally.store;

/** Removes all that the store holds of a counter. */
public interface CounterEraser {
  /**
   * Blocks until it is done. It can be cut short and repeated, and run by several at once.
   *
   * @param timestamp in µs, above that of every write of the counter
   * @return whether there was anything to remove
   */
  boolean erase(int counterId, long timestamp) throws InterruptedException;
}
