package dev.tally.commit.intake;

import static java.util.Objects.requireNonNull;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Grain;
import dev.tally.commit.Partial;
import dev.tally.commit.WindowKey;
import dev.tally.counter.CounterShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lets each counter that is not itemized take an id once. An id's state lists the counters that
 * have, so an event that one of them rejected can be fixed and sent again without counting twice in
 * the others. A counter that carried the event is followed by minus the number of the quarter hour
 * that it was carried to.
 */
public final class IdTakers {
  private IdTakers() {}

  public static boolean areNeededFor(IdentifiedEvent event) {
    return !event.partials().isEmpty()
        || event.claims().stream().anyMatch(claim -> !claim.itemized());
  }

  /** Gives the id's new state, or null if it is as before. */
  public static int @Nullable [] judge(IdentifiedEvent event, int[] before, Verdicts verdicts) {
    int[] takers = before;
    List<Partial> all = event.partials();
    for (int first = 0, end = 0; first < all.size(); first = end) {
      // The partials of an array's elements follow each other, and are one event to their counter.
      int counterId = all.get(first).window().counter().id();
      while (end < all.size() && all.get(end).window().counter().id() == counterId) {
        end++;
      }
      takers = take(takers, counterId, all.subList(first, end), 0, verdicts);
    }
    for (Claim claim : event.claims()) {
      if (!claim.itemized()) {
        takers = takeLate(takers, claim, event.circumstances(), verdicts);
      }
    }
    return Arrays.equals(takers, before) ? null : takers;
  }

  private static int[] takeLate(
      int[] takers, Claim claim, Circumstances record, Verdicts verdicts) {
    CounterShape counter = claim.counter();
    Deadline deadline = claim.deadline();
    if (deadline.carries()) {
      List<Partial> partials = new ArrayList<>();
      for (Item item : Item.counting(claim.items())) {
        partials.add(
            new Partial(
                new WindowKey(counter, item.key(), deadline.before(), record.afterErasure()),
                Aggregate.ofStored(counter.aggregation(), item.value(), 1, null)));
      }
      return take(takers, counter.id(), partials, deadline.before(), verdicts);
    }
    if (indexOf(counter.id(), takers) >= 0) {
      verdicts.repeated(counter.id());
    } else {
      verdicts.rejected(
          counter.id(),
          deadline.refusal("The time is", claim.eventTime(), claim.name()),
          requireNonNull(record.origin()),
          record.event());
    }
    return takers;
  }

  /** {@code carriedTo} is 0 for an event that counts at its own time. */
  private static int[] take(
      int[] takers, int counterId, List<Partial> partials, long carriedTo, Verdicts verdicts) {
    int at = indexOf(counterId, takers);
    if (at < 0) {
      partials.forEach(verdicts::add);
      verdicts.counted(counterId);
      return with(takers, counterId, carriedTo);
    }
    verdicts.repeated(counterId);
    long wasCarriedTo =
        at + 1 < takers.length && takers[at + 1] < 0
            ? -(long) takers[at + 1] * Grain.QUARTER.seconds()
            : 0;
    if (partials.isEmpty() || partials.get(0).window().quarterStartSecond() >= wasCarriedTo) {
      return takers;
    }
    // An event waits in a backlog when March is closed. Its retry goes to another partition, is
    // read
    // first, and is carried. March would lack an event that came in time, so it moves back.
    for (Partial partial : partials) {
      verdicts.add(partial.creditAt(wasCarriedTo));
      verdicts.add(partial);
    }
    int[] others =
        IntStream.range(0, takers.length)
            .filter(i -> i != at && i != at + 1)
            .map(i -> takers[i])
            .toArray();
    return with(others, counterId, carriedTo);
  }

  private static int[] with(int[] takers, int counterId, long carriedTo) {
    int[] more = Arrays.copyOf(takers, takers.length + (carriedTo == 0 ? 1 : 2));
    more[takers.length] = counterId;
    if (carriedTo != 0) {
      more[takers.length + 1] = -Math.toIntExact(carriedTo / Grain.QUARTER.seconds());
    }
    return more;
  }

  private static int indexOf(int counterId, int[] takers) {
    for (int i = 0; i < takers.length; i++) {
      if (takers[i] == counterId) {
        return i;
      }
    }
    return -1;
  }
}
