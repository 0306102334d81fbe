package dev.tally.service.query.scan;

import dev.tally.bucket.LedgerLine;

/** A line, with its number in its quarter hour. */
public record NumberedLine(LedgerLine line, long number) {
  LedgerPlace place() {
    return new LedgerPlace(line.time(), number);
  }
}
