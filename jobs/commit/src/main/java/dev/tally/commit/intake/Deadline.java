package dev.tally.commit.intake;

import dev.tally.event.Reject;
import dev.tally.event.RejectCode;
import java.time.Instant;

/**
 * The closing that binds one record for one counter.
 *
 * @param before the Unix second at which the open time begins
 * @param carries whether what is late counts at that second, and is not rejected
 */
public record Deadline(long closingId, long before, boolean carries) {
  public static final Deadline NONE = new Deadline(0, 0, false);

  boolean isLate(long second) {
    return second < before;
  }

  boolean refuses(long second) {
    return isLate(second) && !carries;
  }

  /** When something of that time counts, unless it is refused. */
  long place(long second) {
    return Math.max(second, before);
  }

  /** {@code what} begins the sentence, and is followed by the time. */
  Reject refusal(String what, long second, String counter) {
    return new Reject(
        RejectCode.CLOSED,
        "%s %s, and the counter is closed before %s"
            .formatted(what, Instant.ofEpochSecond(second), Instant.ofEpochSecond(before)),
        counter);
  }
}
