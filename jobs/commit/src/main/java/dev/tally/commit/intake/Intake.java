package dev.tally.commit.intake;

import static java.util.Objects.requireNonNull;

import dev.tally.bucket.Increment;
import dev.tally.bucket.LedgerLine;
import dev.tally.commit.ErasureIndex;
import dev.tally.commit.Partial;
import dev.tally.commit.Posting;
import dev.tally.commit.ReplayShares;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.event.Correction;
import dev.tally.event.DecodedEvent;
import dev.tally.event.Reject;
import dev.tally.event.RejectCode;
import dev.tally.event.Replaced;
import dev.tally.store.Activity;
import dev.tally.store.Activity.Outcome;
import dev.tally.store.SourcePartition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends each decoded record on its way, under one catalog. Without an id its increments are placed
 * here. With one, whether it is late matters only if it is new, so dedupe decides. Not thread-safe.
 */
public final class Intake {
  /** Where the parts of a record go. */
  public interface Exits {
    void post(Posting posting);

    void dedupe(IdentifiedEvent event);

    /** For the record that is being taken. */
    void reject(Reject reject);
  }

  private final Catalog catalog;
  private final Exits exits;
  private final ErasureIndex erasures;
  private final IntakeActivity activity;
  private final Map<SourcePartition, PartitionTerms> byPartition = new HashMap<>();
  private @Nullable PartitionTerms terms;
  private @Nullable ReplayShares replayed;
  private Set<Integer> behind = Set.of();

  public Intake(Catalog catalog, Exits exits) {
    this.catalog = catalog;
    this.exits = exits;
    erasures = new ErasureIndex(catalog);
    activity = new IntakeActivity(catalog);
  }

  /**
   * Says where the next records are from.
   *
   * @param shares null if they are live
   * @param countersBehind the ids of the counters that have yet to replay earlier records of it
   */
  public void begin(
      SourcePartition partition, @Nullable ReplayShares shares, Set<Integer> countersBehind) {
    terms = byPartition.computeIfAbsent(partition, at -> new PartitionTerms(at, catalog));
    replayed = shares;
    behind = countersBehind;
  }

  /**
   * Takes one event of a record.
   *
   * @param kept gives what a reject keeps of the record, if dedupe may yet reject it
   * @param onlyCounter the name in the record's header, if it has one
   */
  public void take(
      DecodedEvent whole, long offset, Supplier<byte[]> kept, @Nullable String onlyCounter) {
    ReplayShares shares = replayed;
    DecodedEvent event = shares == null ? whole : share(whole, id -> shares.gives(id, offset));
    if (shares == null && onlyCounter == null) {
      activity.offeredToAll(event);
    } else {
      Predicate<Counter> offered =
          counter ->
              (shares == null || shares.gives(counter.id(), offset))
                  && (onlyCounter == null || onlyCounter.equals(counter.name()));
      activity.offeredTo(offered, event);
      if (shares != null) {
        activity.passedOver(offered, whole);
      }
    }
    event.rejects().forEach(exits::reject);
    if (event.identity() == null) {
      post(event, offset);
    } else {
      identify(event, event.identity(), offset, kept);
    }
  }

  /** Adds what became of the records since the last call. */
  public void moveActivityTo(Activity all) {
    activity.moveTo(all);
  }

  /**
   * What a replay takes of an event: its own counters' increments and rejects. The first read
   * reported the other rejects. Old events are what a replay is for, so one too old to keep is no
   * fault.
   */
  private DecodedEvent share(DecodedEvent event, IntPredicate takes) {
    List<Reject> rejects = new ArrayList<>(event.rejects());
    rejects.removeIf(
        reject -> {
          Counter by = reject.counter() == null ? null : catalog.byName(reject.counter());
          return by == null || !takes.test(by.id()) || reject.code() == RejectCode.EXPIRED;
        });
    return event.only(counter -> takes.test(counter.id()), rejects);
  }

  private void post(DecodedEvent event, long offset) {
    PartitionTerms own = requireNonNull(terms);
    long afterErasure = own.afterErasure(offset);
    int last = 0;
    for (Increment increment : event.increments()) {
      Counter counter = increment.counter();
      Deadline deadline = own.deadline(counter, offset, replayed);
      long second = increment.time().getEpochSecond();
      boolean refused = deadline.refuses(second);
      if (!refused) {
        exits.post(new Posting(increment, deadline.place(second), afterErasure));
      }
      // The increments of an array's elements follow each other, and are one event to their
      // counter.
      if (counter.id() != last) {
        last = counter.id();
        activity.matched(event, last, refused ? Outcome.REJECTED : Outcome.COUNTED);
        if (refused) {
          exits.reject(deadline.refusal("The time is", second, counter.name()));
        }
      }
    }
  }

  private void identify(DecodedEvent event, String identity, long offset, Supplier<byte[]> kept) {
    PartitionTerms own = requireNonNull(terms);
    long afterErasure = own.afterErasure(offset);
    Correction correction = event.correction();
    List<Increment> all = event.increments();
    List<Partial> partials = new ArrayList<>(all.size());
    List<Claim> claims = new ArrayList<>(0);
    for (int first = 0, end = 0; first < all.size(); first = end) {
      Counter counter = all.get(first).counter();
      while (end < all.size() && all.get(end).counter().id() == counter.id()) {
        end++;
      }
      activity.matched(event, counter.id(), null);
      Deadline deadline = own.deadline(counter, offset, replayed);
      long second = all.get(first).time().getEpochSecond();
      if (counter.definition().itemized()
          || deadline.isLate(second)
          || mayHaveBeenCarried(counter, deadline, second)) {
        claims.add(
            claim(
                counter,
                correction,
                deadline,
                items(all.subList(first, end), afterErasure),
                second));
      } else {
        for (int i = first; i < end; i++) {
          partials.add(Partial.of(new Posting(all.get(i), second, afterErasure)));
        }
      }
    }
    for (Counter counter : correction == null ? List.<Counter>of() : correction.counters()) {
      if (claims.stream().noneMatch(claim -> claim.counter().id() == counter.id())) {
        activity.matched(event, counter.id(), null);
        claims.add(
            claim(counter, correction, own.deadline(counter, offset, replayed), List.of(), 0));
      }
    }
    exits.dedupe(
        new IdentifiedEvent(
            identity,
            partials,
            claims,
            claims.isEmpty() ? Circumstances.NONE : circumstances(event, claims, offset, kept)));
  }

  /** Its time was closed once and is reopened. Dedupe must tell it from a record of before then. */
  private static boolean mayHaveBeenCarried(Counter counter, Deadline deadline, long second) {
    return deadline.closingId() != 0
        && counter.shape().aggregation().adds()
        && second < counter.definition().closings().furthest();
  }

  private Claim claim(
      Counter counter,
      @Nullable Correction correction,
      Deadline deadline,
      List<Item> items,
      long second) {
    return new Claim(
        counter.shape(),
        counter.name(),
        counter.definition().itemized(),
        deadline,
        items,
        second,
        behind.contains(counter.id()),
        correction == null ? null : correction.replacedIn(counter.id()));
  }

  /**
   * An erased key goes straight to its owner, which counts it among the erasure's and drops it.
   * Remembered with its id, it could outlive the erasure, and a void would then bring it back.
   */
  private List<Item> items(List<Increment> increments, long afterErasure) {
    List<Item> items = new ArrayList<>(increments.size());
    for (Increment increment : increments) {
      Item item = new Item(increment.key(), increment.value());
      if (erasures.erasureOf(increment.counter().id(), increment.key(), afterErasure) == 0) {
        items.add(item);
      } else {
        items.add(item.erased());
        exits.post(new Posting(increment, increment.time().getEpochSecond(), afterErasure));
      }
    }
    return items;
  }

  private Circumstances circumstances(
      DecodedEvent event, List<Claim> claims, long offset, Supplier<byte[]> kept) {
    Correction correction = event.correction();
    boolean mayReplace = correction != null || event.creates();
    PartitionTerms own = requireNonNull(terms);
    LedgerLine.Kind kind = correction == null ? LedgerLine.Kind.EVENT : correction.kind();
    boolean mayBeRejected = kind == LedgerLine.Kind.VOID;
    for (Claim claim : claims) {
      Replaced replaced = claim.replaced();
      mayBeRejected |=
          claim.deadline().refuses(mayReplace ? 0 : claim.eventTime())
              || (replaced != null && !replaced.unchanged());
    }
    return new Circumstances(
        kind,
        event.creates(),
        correction == null || correction.hasTime(),
        own.afterErasure(offset),
        mayBeRejected || mayReplace ? new RecordOrigin(own.partition().toString(), offset) : null,
        mayBeRejected ? kept.get() : Circumstances.NONE.event());
  }
}
