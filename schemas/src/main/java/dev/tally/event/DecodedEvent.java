package dev.tally.event;

import dev.tally.bucket.Increment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one event.
 *
 * @param increments a counter with {@code each} may have several, which then follow each other
 * @param identity equal for events with the same source and id; null for an event without an id
 * @param unmatchedType the event's type, if no counter wants it
 */
public record DecodedEvent(
    List<Increment> increments,
    List<Reject> rejects,
    @Nullable String identity,
    @Nullable String unmatchedType) {

  public static final DecodedEvent SKIPPED = new DecodedEvent(List.of(), List.of(), null, null);

  static DecodedEvent rejected(Reject reject) {
    return new DecodedEvent(List.of(), List.of(reject), null, null);
  }
}
