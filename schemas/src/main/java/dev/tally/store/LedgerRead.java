package dev.tally.store;

/**
 * One query of a page: its first blocks that hold a line from a place on, in order.
 *
 * @param fromTime the place's Unix second
 * @param fromLine its number. The first block may begin with lines before it
 * @param toTime the first second that is not wanted
 */
public record LedgerRead(LedgerPage page, long fromTime, long fromLine, long toTime, int limit) {
  /** The most that the store can send for it. */
  public long maxBytes() {
    return (long) limit * LedgerBlock.MAX_BYTES;
  }
}
