package dev.tally.it.chaos;

/** From just before something was asked for, until it was seen to be done. Any thread may ask. */
final class Span {
  private final long beginNanos = System.nanoTime();
  private volatile long endNanos;
  private volatile boolean ended;

  void end() {
    endNanos = System.nanoTime();
    ended = true;
  }

  boolean hasEnded() {
    return ended;
  }

  /** If neither of two precedes the other, they may have taken effect in either order. */
  boolean precedes(Span other) {
    return ended && endNanos - other.beginNanos < 0;
  }

  @Override
  public String toString() {
    return beginNanos / 1_000_000 + ".." + (ended ? endNanos / 1_000_000 + " ms" : "");
  }
}
