package dev.tally.cdc;

import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.json.InvalidInput;
import dev.tally.mysql.CounterRow;
import java.time.Instant;
import java.util.Collection;

/** Words the refusal of a row that has a deleted counter's id. */
final class TakenIdReason {
  private static final String FRESH_ID =
      "Give the row an id above all that were ever used, or delete it and define it through the API";

  private TakenIdReason() {}

  static String of(CounterRow row, CounterRecord holder, Collection<CounterRecord> all) {
    CounterDefinition kept = holder.isKept() ? holder.definition() : null;
    if (kept == null) {
      return "id: %s belonged to a deleted counter, and ids are never reused. %s"
          .formatted(row.id(), remedy(row, holder, all));
    }
    try {
      row.definition();
    } catch (InvalidInput invalid) {
      return withDeadline(invalid.getMessage(), holder);
    }
    return "id: %s belongs to the deleted counter %s, which has other fixed fields and is kept until %s. %s"
        .formatted(row.id(), kept.name(), deadline(holder), remedy(row, holder, all));
  }

  /** Says how long there is to mend a row that would restore a kept counter. */
  static String withDeadline(String reason, CounterRecord holder) {
    return holder.isKept()
        ? reason + ". The totals of this id are kept until " + deadline(holder)
        : reason;
  }

  /** A reload without ids gives each row that of another, if it comes in another order. */
  private static String remedy(
      CounterRow row, CounterRecord holder, Collection<CounterRecord> all) {
    for (CounterRecord other : all) {
      CounterDefinition kept = other.isKept() ? other.definition() : null;
      if (kept != null && kept.name().equals(row.name()) && row.fits(kept)) {
        return "To restore the totals of %s, give the row the id %s"
            .formatted(kept.name(), other.id());
      }
    }
    CounterDefinition own = holder.isKept() ? holder.definition() : null;
    // An edit of a fixed field was refused, and then the table was reloaded.
    if (own != null && own.name().equals(row.name())) {
      return "To restore its totals, set those fields back to %s. For a new counter: %s"
          .formatted(
              CounterJson.stored(CounterJson.write(own)).retain(CounterDefinition.FIXED_FIELDS),
              FRESH_ID);
    }
    return FRESH_ID;
  }

  private static Instant deadline(CounterRecord kept) {
    return Instant.ofEpochSecond(kept.purgeAt());
  }
}
