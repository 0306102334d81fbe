package dev.tally.commit.intake;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an itemized counter remembers of one id: what it adds as things stand, so that a correction
 * can add the opposite.
 *
 * @param since the Unix second at which the items were taken, by the clock
 * @param items none once the id is spent
 * @param second when they count
 * @param first the earliest closing that bound any record of the id
 * @param correctedBy the last correction that held, or null
 */
public record Holding(
    int counterId,
    long since,
    List<Item> items,
    long second,
    long eventTime,
    long afterErasure,
    Deadline first,
    @Nullable RecordOrigin correctedBy) {
  /** After a record that left the items as they were. */
  Holding having(Deadline deadline, @Nullable RecordOrigin correction) {
    return new Holding(
        counterId, since, items, second, eventTime, afterErasure, earlier(deadline), correction);
  }

  Deadline earlier(Deadline other) {
    return other.closingId() < first.closingId() ? other : first;
  }
}
