package dev.tally.commit.intake;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.Keys;
import dev.tally.event.DecodedEvent;
import dev.tally.event.Reject;
import dev.tally.event.RejectCode;
import dev.tally.store.Activity;
import dev.tally.store.Activity.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Counts what becomes of records before dedupe, under one catalog. A counter whose filter cannot
 * match never sees the event, so its filtered events are its type's, less those that it took or
 * rejected. Not thread-safe.
 */
final class IntakeActivity {
  private static final class TypeCount {
    long offered;
    long unusable;
  }

  private final Catalog catalog;
  private final Map<String, List<Counter>> byType = new HashMap<>();
  private final Map<String, TypeCount> types = new HashMap<>();
  private Activity activity = new Activity();

  IntakeActivity(Catalog catalog) {
    this.catalog = catalog;
    for (Counter counter : catalog.counters()) {
      String type = counter.definition().eventType();
      if (type != null && !counter.definition().paused()) {
        byType.computeIfAbsent(Keys.normalize(type), unused -> new ArrayList<>()).add(counter);
      }
    }
  }

  void offeredToAll(DecodedEvent event) {
    boolean unusable = addRejects(event);
    if (event.matchedType() != null) {
      TypeCount count = types.computeIfAbsent(event.matchedType(), unused -> new TypeCount());
      count.offered += unusable ? 0 : 1;
      count.unusable += unusable ? 1 : 0;
    }
  }

  void offeredTo(Predicate<Counter> some, DecodedEvent event) {
    Outcome outcome = addRejects(event) ? Outcome.REJECTED : Outcome.FILTERED;
    for (Counter counter : byType.getOrDefault(event.matchedType(), List.of())) {
      if (some.test(counter)) {
        activity.add(counter.id(), outcome, 1);
      }
    }
  }

  /**
   * A replay drops some of an event's rejects, which must not make it pass for filtered. An
   * unusable event is among the rejects since its first read, and an expired one is in no outcome.
   */
  void passedOver(Predicate<Counter> some, DecodedEvent whole) {
    for (Reject reject : whole.rejects()) {
      for (Counter counter : byType.getOrDefault(whole.matchedType(), List.of())) {
        if (some.test(counter) && reject.counter() == null) {
          matched(whole, counter.id(), Outcome.REJECTED);
        } else if (some.test(counter)
            && reject.code() == RejectCode.EXPIRED
            && counter.name().equals(reject.counter())) {
          matched(whole, counter.id(), null);
        }
      }
    }
  }

  /** The counter did not filter the event out. The outcome is null if dedupe has yet to tell. */
  void matched(DecodedEvent event, int counterId, @Nullable Outcome outcome) {
    if (event.matchedType() != null && outcome != null) {
      activity.move(counterId, Outcome.FILTERED, outcome);
    } else if (event.matchedType() != null) {
      activity.add(counterId, Outcome.FILTERED, -1);
    } else if (outcome != null) {
      activity.add(counterId, outcome, 1);
    }
  }

  void moveTo(Activity all) {
    types.forEach(
        (type, count) -> {
          for (Counter counter : byType.getOrDefault(type, List.of())) {
            activity.add(counter.id(), Outcome.FILTERED, count.offered);
            activity.add(counter.id(), Outcome.REJECTED, count.unusable);
          }
        });
    types.clear();
    all.addAll(activity);
    activity = new Activity();
  }

  /** Whether the event is of use to no counter at all. */
  private boolean addRejects(DecodedEvent event) {
    if (event.unmatchedType() != null) {
      activity.addUnmatched(event.unmatchedType(), 1);
    }
    for (Reject reject : event.rejects()) {
      Counter by = reject.counter() == null ? null : catalog.byName(reject.counter());
      if (by == null) {
        return true;
      }
      matched(event, by.id(), Outcome.REJECTED);
    }
    return false;
  }
}
