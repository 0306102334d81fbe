package dev.tally.service.query.scan;

/**
 * A place in the order of a key's lines.
 *
 * @param time a Unix second
 * @param number a line's number in its quarter hour
 */
public record LedgerPlace(long time, long number) {
  public static final LedgerPlace START = new LedgerPlace(0, 0);

  /** This place, or the start of that second if that is later. */
  LedgerPlace notBefore(long second) {
    return time < second ? new LedgerPlace(second, 0) : this;
  }

  LedgerPlace following() {
    return new LedgerPlace(time, number + 1);
  }
}
