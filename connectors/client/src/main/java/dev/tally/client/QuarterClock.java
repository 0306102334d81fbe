package dev.tally.client;

import java.util.function.LongSupplier;

/**
 * Tells the present quarter hour. Reading the clock costs more than the rest of an increment, so
 * the answer is kept between ticks, except near a quarter's end, where a late tick would matter.
 */
final class QuarterClock {
  private static final long QUARTER_MILLIS = 15 * 60_000;
  private static final long MARGIN_MILLIS = 30_000;
  private static final long ASK = -1;

  private final LongSupplier millis;
  private volatile long kept;

  QuarterClock(LongSupplier millis) {
    this.millis = millis;
    tick();
  }

  /** The start of the quarter hour, in Unix milliseconds. */
  long now() {
    long start = kept;
    return start != ASK ? start : millis.getAsLong() / QUARTER_MILLIS * QUARTER_MILLIS;
  }

  void tick() {
    long now = millis.getAsLong();
    long into = now % QUARTER_MILLIS;
    kept = into < QUARTER_MILLIS - MARGIN_MILLIS ? now - into : ASK;
  }
}
