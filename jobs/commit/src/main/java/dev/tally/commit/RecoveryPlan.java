package dev.tally.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.store.CommitStore;
import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import dev.tally.store.KeyGroups;
import dev.tally.store.OffsetRange;
import dev.tally.store.OwnerProgress;
import dev.tally.store.SourcePartition;
import dev.tally.store.StoreHead;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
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
public record RecoveryPlan(@Nullable StoreHead found, StoreHead next, List<String> doubts) {
  public static final String FORGETS_IDS =
      "The event ids seen so far are forgotten: one that is sent again will count again.";

  /**
   * Neither supplier may block.
   *
   * @param held the offsets of every counted topic. It is asked after the head is read: were a live
   *     job past the answer, the plan would move back and count twice
   * @param lastIdDefined the highest id in the counters topic, asked only if the head is missing
   */
  public static CompletableFuture<RecoveryPlan> plan(
      CommitStore store,
      Supplier<CompletableFuture<Map<SourcePartition, OffsetRange>>> held,
      Supplier<CompletableFuture<Integer>> lastIdDefined,
      Instant now) {
    return store
        .head()
        .thenCompose(
            head ->
                store
                    .jobProgress()
                    .thenCompose(
                        progress -> {
                          var lastId =
                              head.filter(progress::agreesWith)
                                  .map(known -> completedFuture(known.position().lastCounterId()))
                                  .orElseGet(lastIdDefined);
                          return held.get()
                              .thenCombine(
                                  lastId,
                                  (ranges, id) ->
                                      plan(head.orElse(null), progress, ranges, id, now));
                        }));
  }

  private static RecoveryPlan plan(
      @Nullable StoreHead head,
      JobProgress jobProgress,
      Map<SourcePartition, OffsetRange> held,
      int lastKnownId,
      Instant now) {
    List<String> doubts = new ArrayList<>();
    Map<SourcePartition, Long> offsets = new HashMap<>();
    long epoch = now.toEpochMilli() * 1_000;
    for (OwnerProgress progress : jobProgress.cover()) {
      epoch = Math.max(epoch, progress.epoch() + 1);
    }
    int lastCounterId = lastKnownId;
    if (head == null || !jobProgress.agreesWith(head)) {
      doubts.add("The head row is missing, so all records up to now are taken as counted.");
      held.forEach((partition, range) -> offsets.put(partition, range.end()));
      // A new counter's first rows land, and the head is lost before progress names that counter.
      // By progress alone it would look new to the next job, which would backfill it again.
      for (OwnerProgress progress : jobProgress.cover()) {
        lastCounterId = Math.max(lastCounterId, progress.position().lastCounterId());
      }
    } else {
      epoch = Math.max(epoch, head.epoch() + 1);
      unwritten(head, jobProgress, doubts);
      offsets.putAll(head.position().offsets());
      fitToKafka(offsets, held, doubts);
    }
    InputPosition position =
        new InputPosition(offsets, InputPosition.UNKNOWN_VERSION, 0, lastCounterId, Map.of());
    long revision = head == null ? 0 : head.revision() + 1;
    return new RecoveryPlan(
        head, new StoreHead(epoch, StoreHead.NO_RUN, position, revision), doubts);
  }

  /** What the head claims, and some owner had not written. */
  private static void unwritten(StoreHead head, JobProgress jobProgress, List<String> doubts) {
    if (head.isFreshStart()) {
      return;
    }
    InputPosition claimed = head.position();
    InputPosition stored =
        jobProgress.cover().stream()
            .map(OwnerProgress::position)
            .reduce(InputPosition::floor)
            .orElse(InputPosition.START);
    for (Map.Entry<SourcePartition, Long> end : new TreeMap<>(claimed.offsets()).entrySet()) {
      long from = stored.offsets().getOrDefault(end.getKey(), 0L);
      if (from < end.getValue()) {
        doubts.add(stretch(end.getKey(), from, end.getValue()) + " were being written.");
      }
    }
    // A backfill writes without moving the offsets, and may start and end within one batch.
    boolean behind = jobProgress.cover().stream().anyMatch(p -> p.epoch() < head.epoch());
    Set<Integer> unfinished = new TreeSet<>(stored.backfills().keySet());
    unfinished.addAll(claimed.backfills().keySet());
    if (unfinished.remove(InputPosition.NOT_BEGUN_ID)
        || stored.lastCounterId() < claimed.lastCounterId()
        || (behind && stored.configVersion() != claimed.configVersion())) {
      doubts.add("Counters had just changed, and a backfill of theirs may be incomplete.");
    }
    for (int id : unfinished) {
      doubts.add("The backfill of the counter with id " + id + " had not finished.");
    }
  }

  /** Moves offsets that Kafka no longer has to the nearest that it does. */
  private static void fitToKafka(
      Map<SourcePartition, Long> offsets,
      Map<SourcePartition, OffsetRange> held,
      List<String> doubts) {
    Set<String> begun =
        offsets.keySet().stream().map(SourcePartition::topic).collect(Collectors.toSet());
    for (Map.Entry<SourcePartition, OffsetRange> entry : new TreeMap<>(held).entrySet()) {
      SourcePartition partition = entry.getKey();
      OffsetRange range = entry.getValue();
      if (!begun.contains(partition.topic())) {
        continue;
      }
      if (offsets.keySet().removeIf(partition::replaces)) {
        doubts.add(partition.topic() + " was created again, and its unread records are gone.");
      }
      long next = offsets.getOrDefault(partition, 0L);
      if (next < range.start()) {
        doubts.add(stretch(partition, next, range.start()) + " were deleted unread.");
      } else if (next > range.end()) {
        doubts.add(
            partition + " was read to offset " + next + ", and now ends at " + range.end() + ".");
      }
      offsets.put(partition, Math.min(Math.max(next, range.start()), range.end()));
    }
  }

  private static String stretch(SourcePartition partition, long from, long end) {
    return "Offsets " + from + " to " + (end - 1) + " of " + partition;
  }

  /** False, with nothing changed, if a job has moved the head since the plan was made. */
  public CompletableFuture<Boolean> apply(CommitStore store, Instant now) {
    OwnerProgress restart =
        new OwnerProgress(KeyGroups.ALL, next.epoch(), next.run(), now, next.position());
    return (found == null ? store.createHead(next) : store.replaceHead(found, next))
        .thenCompose(
            applied ->
                applied
                    ? store.record(restart).thenCompose(unused -> clearHalt(store))
                    : completedFuture(false));
  }

  private static CompletableFuture<Boolean> clearHalt(CommitStore store) {
    return store
        .jobProgress()
        .thenCompose(
            jobProgress ->
                jobProgress.halt() == null
                    ? completedFuture(true)
                    : store.clear(jobProgress.halt()).thenApply(unused -> true));
  }
}
