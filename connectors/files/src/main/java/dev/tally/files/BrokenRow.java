package dev.tally.files;

/** One row gives no event. The rows after it can still be read. */
final class BrokenRow extends Exception {
  BrokenRow(long line, String problem) {
    super("line " + line + ": " + problem, null, false, false);
  }
}
