package dev.tally.commit;

import dev.tally.store.Extent;
import dev.tally.store.Head;
import dev.tally.store.KeyGroups;
import dev.tally.store.Ledger;
import dev.tally.store.Partition;
import dev.tally.store.Position;
import dev.tally.store.Progress;
import dev.tally.store.Standing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A plan to count on without Flink's state: from the head's offsets, so that nothing counts twice.
 * Applying it gives the head to the next job that starts without state, and stops any other.
 *
 * @param found the head that the plan was made from
 * @param doubts one line for each stretch of input whose events may be missing from the totals
 */
public record Recovery(@Nullable Head found, Head next, List<String> doubts) {
  public static final String FORGETS_IDS =
      "The event ids seen so far are forgotten: one that is sent again will count again.";

  /**
   * {@code held} gives the extents of every counted topic, and must not block. It is asked after
   * the head is read: were a live job past the answer, the plan would move back and count twice.
   */
  public static CompletableFuture<Recovery> plan(
      Ledger ledger, Supplier<CompletableFuture<Map<Partition, Extent>>> held, Instant now) {
    return ledger
        .head()
        .thenCompose(
            head ->
                ledger
                    .standing()
                    .thenCombine(
                        held.get(),
                        (standing, extents) -> plan(head.orElse(null), standing, extents, now)));
  }

  private static Recovery plan(
      @Nullable Head head, Standing standing, Map<Partition, Extent> held, Instant now) {
    List<String> doubts = new ArrayList<>();
    Map<Partition, Long> offsets = new HashMap<>();
    long epoch = now.toEpochMilli() * 1_000;
    for (Progress progress : standing.cover()) {
      epoch = Math.max(epoch, progress.epoch() + 1);
    }
    int lastCounterId;
    if (head == null || !standing.agreesWith(head)) {
      doubts.add("The head row is missing, so all records up to now are taken as counted.");
      held.forEach((partition, extent) -> offsets.put(partition, extent.end()));
      lastCounterId =
          standing.cover().stream().mapToInt(p -> p.position().lastCounterId()).max().orElse(0);
    } else {
      epoch = Math.max(epoch, head.epoch() + 1);
      unwritten(head, standing, doubts);
      offsets.putAll(head.position().offsets());
      fitToKafka(offsets, held, doubts);
      lastCounterId = head.position().lastCounterId();
    }
    Position position = new Position(offsets, Position.UNKNOWN_VERSION, 0, lastCounterId, Map.of());
    long revision = head == null ? 0 : head.revision() + 1;
    return new Recovery(head, new Head(epoch, Head.NO_RUN, position, revision), doubts);
  }

  /** What the head claims, and some owner had not written. */
  private static void unwritten(Head head, Standing standing, List<String> doubts) {
    if (head.isFreshStart()) {
      return;
    }
    Position claimed = head.position();
    Position stored =
        standing.cover().stream()
            .map(Progress::position)
            .reduce(Position::floor)
            .orElse(Position.START);
    new TreeMap<>(claimed.offsets())
        .forEach(
            (partition, end) -> {
              long from = stored.offsets().getOrDefault(partition, 0L);
              if (from < end) {
                doubts.add(stretch(partition, from, end) + " were being written.");
              }
            });
    // A backfill writes without moving the offsets, and may start and end within one batch.
    boolean behind = standing.cover().stream().anyMatch(p -> p.epoch() < head.epoch());
    if (behind && stored.configVersion() != claimed.configVersion()) {
      doubts.add("Counters had just changed, and a backfill of theirs may be incomplete.");
    }
    for (int id : new TreeMap<>(stored.backfills()).keySet()) {
      doubts.add("The backfill of the counter with id " + id + " had not finished.");
    }
  }

  /** Moves offsets that Kafka no longer has to the nearest that it does. */
  private static void fitToKafka(
      Map<Partition, Long> offsets, Map<Partition, Extent> held, List<String> doubts) {
    Set<String> begun = offsets.keySet().stream().map(Partition::topic).collect(Collectors.toSet());
    for (Map.Entry<Partition, Extent> entry : new TreeMap<>(held).entrySet()) {
      Partition partition = entry.getKey();
      Extent extent = entry.getValue();
      if (!begun.contains(partition.topic())) {
        continue;
      }
      if (offsets.keySet().removeIf(partition::replaces)) {
        doubts.add(partition.topic() + " was created again, and its unread records are gone.");
      }
      long next = offsets.getOrDefault(partition, 0L);
      if (next < extent.start()) {
        doubts.add(stretch(partition, next, extent.start()) + " were deleted unread.");
      } else if (next > extent.end()) {
        doubts.add(
            partition + " was read to offset " + next + ", and now ends at " + extent.end() + ".");
      }
      offsets.put(partition, Math.min(Math.max(next, extent.start()), extent.end()));
    }
  }

  private static String stretch(Partition partition, long from, long end) {
    return "Offsets " + from + " to " + (end - 1) + " of " + partition;
  }

  /** False, with nothing changed, if a job has moved the head since the plan was made. */
  public CompletableFuture<Boolean> apply(Ledger ledger, Instant now) {
    Progress restart = new Progress(KeyGroups.ALL, next.epoch(), next.run(), now, next.position());
    return (found == null ? ledger.createHead(next) : ledger.replaceHead(found, next))
        .thenCompose(
            applied ->
                applied
                    ? ledger.record(restart).thenCompose(unused -> clearHalt(ledger))
                    : CompletableFuture.completedFuture(false));
  }

  private static CompletableFuture<Boolean> clearHalt(Ledger ledger) {
    return ledger
        .standing()
        .thenCompose(
            standing ->
                standing.halt() == null
                    ? CompletableFuture.completedFuture(true)
                    : ledger.clear(standing.halt()).thenApply(unused -> true));
  }
}
