package dev.tally.event;

import dev.tally.bucket.LedgerLine;
import dev.tally.counter.Counter;
import java.util.List;

/**
 * An event's wish to take back what its id has added.
 *
 * @param kind {@code VOID}, or {@code AMEND} if the event's increments count instead
 * @param counters the itemized ones that it applies to, also those whose filter leaves it nothing
 * @param hasTime false if Kafka's timestamp stands in, which differs each time that it is sent
 */
public record Correction(LedgerLine.Kind kind, List<Counter> counters, boolean hasTime) {
  /** The top-level member that makes an event a correction. */
  public static final String MEMBER = "tallyaction";
}
