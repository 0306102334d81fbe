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
 * the others. A counter that carried the event is followed by three negative numbers: the quarter
 * hour that it was carried to, and the two halves of that closing's id.
 */
public final class IdTakers {
  private static final int MARK_INTS = 3;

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
      takers = take(takers, counterId, all.subList(first, end), Deadline.NONE, false, verdicts);
    }
    for (Claim claim : event.claims()) {
      if (!claim.itemized()) {
        takers = claim(takers, claim, event.circumstances(), verdicts);
      }
    }
    return Arrays.equals(takers, before) ? null : takers;
  }

  private static int[] claim(int[] takers, Claim claim, Circumstances record, Verdicts verdicts) {
    CounterShape counter = claim.counter();
    Deadline deadline = claim.deadline();
    if (!deadline.refuses(claim.eventTime())) {
      long quarter = Grain.QUARTER.floor(deadline.place(claim.eventTime()));
      List<Partial> partials = new ArrayList<>();
      for (Item item : Item.counting(claim.items())) {
        partials.add(
            new Partial(
                new WindowKey(counter, item.key(), quarter, record.afterErasure()),
                Aggregate.ofStored(counter.aggregation(), item.value(), 1, null)));
      }
      return take(
          takers, counter.id(), partials, deadline, deadline.isLate(claim.eventTime()), verdicts);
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

  private static int[] take(
      int[] takers,
      int counterId,
      List<Partial> partials,
      Deadline deadline,
      boolean carried,
      Verdicts verdicts) {
    int at = indexOf(counterId, takers);
    if (at < 0) {
      partials.forEach(verdicts::add);
      verdicts.counted(counterId);
      return with(takers, counterId, carried ? deadline : null);
    }
    verdicts.repeated(counterId);
    Deadline carriedBy = carriedBy(takers, at);
    if (carriedBy == null
        || partials.isEmpty()
        || deadline.closingId() >= carriedBy.closingId()
        || !carriedBy.isLate(partials.get(0).window().quarterStartSecond())) {
      return takers;
    }
    // An event waits in a backlog when March is closed. Its retry goes to another partition, is
    // read first, and is carried. March would lack an event that came in time, so it moves back.
    for (Partial partial : partials) {
      verdicts.add(partial.creditAt(carriedBy.before()));
      verdicts.add(partial);
    }
    int[] others =
        IntStream.range(0, takers.length)
            .filter(i -> i < at || i > at + MARK_INTS)
            .map(i -> takers[i])
            .toArray();
    return with(others, counterId, carried ? deadline : null);
  }

  private static int[] with(int[] takers, int counterId, @Nullable Deadline carriedBy) {
    int at = takers.length;
    int[] more = Arrays.copyOf(takers, at + 1 + (carriedBy == null ? 0 : MARK_INTS));
    more[at] = counterId;
    if (carriedBy != null) {
      more[at + 1] = ~Math.toIntExact(carriedBy.before() / Grain.QUARTER.seconds());
      more[at + 2] = ~(int) (carriedBy.closingId() >>> 31);
      more[at + 3] = ~(int) (carriedBy.closingId() & Integer.MAX_VALUE);
    }
    return more;
  }

  private static @Nullable Deadline carriedBy(int[] takers, int at) {
    return at + 1 == takers.length || takers[at + 1] >= 0
        ? null
        : new Deadline(
            ((long) ~takers[at + 2] << 31) | ~takers[at + 3],
            (long) ~takers[at + 1] * Grain.QUARTER.seconds(),
            true);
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
