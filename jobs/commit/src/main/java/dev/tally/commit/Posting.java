package dev.tally.commit;

import dev.tally.bucket.Increment;
import dev.tally.bucket.LedgerLine;
import org.jspecify.annotations.Nullable;

/**
 * An increment, placed by the closings and the erasures that bind its record.
 *
 * @param second when it counts: at its own time, unless it is carried out of a closed period
 * @param afterErasure as in its {@link WindowKey}
 */
public record Posting(Increment increment, long second, long afterErasure) {
  /** Its line, for an event without an id. Null unless the counter is itemized. */
  @Nullable LedgerLine line() {
    return increment.counter().definition().itemized()
        ? new LedgerLine(
            second,
            increment.time().getEpochSecond(),
            LedgerLine.Kind.EVENT,
            null,
            increment.value())
        : null;
  }
}
