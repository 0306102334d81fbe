package dev.tally.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.store.CommitStore;
import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import dev.tally.store.KeyGroups;
import dev.tally.store.Landmarks;
import dev.tally.store.OffsetRange;
import dev.tally.store.OwnerProgress;
import dev.tally.store.RecoveryInputs;
import dev.tally.store.Settlement;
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
      "The event ids seen so far are forgotten: one that is sent again will count again, and none can be voided or amended.";

  public static final String FORGETS_GAPS =
      "A counter that was deleted with its totals kept catches up only from here when it is restored.";

  /** Kafka is asked after the head: were a live job past its answer, the plan would count twice. */
  public static CompletableFuture<RecoveryPlan> plan(
      CommitStore store, RecoveryInputs kafka, Instant now) {
    return store
        .head()
        .thenCompose(
            head ->
                store
                    .jobProgress()
                    .thenCompose(
                        progress ->
                            head.filter(progress::agreesWith)
                                .map(trusted -> fromHead(trusted, progress, kafka, now))
                                .orElseGet(
                                    () -> fromNow(head.orElse(null), progress, kafka, now))));
  }

  private static CompletableFuture<RecoveryPlan> fromHead(
      StoreHead head, JobProgress progress, RecoveryInputs kafka, Instant now) {
    InputPosition claimed = head.position();
    List<String> doubts = new ArrayList<>();
    unwritten(head, progress, doubts);
    return kafka
        .held()
        .thenApply(held -> knownAs(claimed, held))
        .thenCompose(
            held ->
                kafka
                    .forks(claimed, held.keySet())
                    .thenApply(forks -> fitToKafka(claimed, held, forks, doubts)))
        .thenApply(
            offsets -> {
              long epoch = Math.max(firstFreeEpoch(progress, now), head.epoch() + 1);
              return of(
                  head,
                  epoch,
                  startAt(offsets, claimed, claimed.lastCounterId())
                      .with(erased(progress, claimed)),
                  doubts);
            });
  }

  private static CompletableFuture<RecoveryPlan> fromNow(
      @Nullable StoreHead head, JobProgress progress, RecoveryInputs kafka, Instant now) {
    // A new counter's first rows land, and the head is lost before progress names that counter.
    // By progress alone it would look new to the next job, which would backfill it again.
    CompletableFuture<Integer> lastIdDefined = kafka.lastIdDefined();
    InputPosition recorded =
        progress.cover().stream()
            .map(OwnerProgress::position)
            .reduce(InputPosition.START, InputPosition::covering);
    return kafka
        .held()
        .thenCombine(
            lastIdDefined,
            (held, lastId) -> {
              Map<SourcePartition, Long> ends = new HashMap<>();
              knownAs(recorded, held)
                  .forEach((partition, range) -> ends.put(partition, range.end()));
              InputPosition start =
                  startAt(ends, recorded, Math.max(lastId, recorded.lastCounterId()));
              String doubt =
                  "The head row is missing, so all records up to now are taken as counted.";
              return of(
                  head,
                  firstFreeEpoch(progress, now),
                  start.with(erased(progress, recorded)),
                  List.of(doubt));
            });
  }

  /**
   * The erasures that every owner has carried out. Swept again, their keys would lose all that came
   * since. One that only the head claims is not done, and the next job sweeps it everywhere.
   */
  private static Settlement erased(JobProgress progress, InputPosition claimed) {
    long erasureId =
        progress.cover().stream()
            .mapToLong(owner -> owner.position().settled().erasureId())
            .min()
            .orElse(claimed.settled().erasureId());
    return new Settlement(Map.of(), erasureId);
  }

  private static RecoveryPlan of(
      @Nullable StoreHead found, long epoch, InputPosition start, List<String> doubts) {
    long revision = found == null ? 0 : found.revision() + 1;
    return new RecoveryPlan(found, new StoreHead(epoch, StoreHead.NO_RUN, start, revision), doubts);
  }

  private static long firstFreeEpoch(JobProgress jobProgress, Instant now) {
    long epoch = now.toEpochMilli() * 1_000;
    for (OwnerProgress progress : jobProgress.cover()) {
      epoch = Math.max(epoch, progress.epoch() + 1);
    }
    return epoch;
  }

  private static Map<SourcePartition, OffsetRange> knownAs(
      InputPosition known, Map<SourcePartition, OffsetRange> held) {
    Map<SourcePartition, OffsetRange> renamed = new TreeMap<>();
    held.forEach((at, range) -> renamed.put(at.knownAs(known.offsets().keySet()), range));
    return renamed;
  }

  /** The plan has judged the logs as they are, so the next job takes no leader epoch to check. */
  private static InputPosition startAt(
      Map<SourcePartition, Long> offsets, InputPosition before, int lastCounterId) {
    Map<SourcePartition, Landmarks> landmarks = new HashMap<>();
    offsets.forEach(
        (at, offset) -> {
          long first = Math.min(before.landmarksOf(at).firstOffset(), offset);
          if (first > 0) {
            landmarks.put(at, new Landmarks(first, Landmarks.NO_EPOCH));
          }
        });
    return new InputPosition(
        offsets,
        InputPosition.UNKNOWN_VERSION,
        0,
        lastCounterId,
        Map.of(),
        landmarks,
        List.of(),
        Settlement.NONE);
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
  private static Map<SourcePartition, Long> fitToKafka(
      InputPosition claimed,
      Map<SourcePartition, OffsetRange> held,
      Map<SourcePartition, Long> forks,
      List<String> doubts) {
    Map<SourcePartition, Long> offsets = new HashMap<>(claimed.offsets());
    Set<String> begun =
        offsets.keySet().stream().map(SourcePartition::topic).collect(Collectors.toSet());
    for (Map.Entry<SourcePartition, OffsetRange> entry : held.entrySet()) {
      SourcePartition partition = entry.getKey();
      OffsetRange range = entry.getValue();
      if (!begun.contains(partition.topic())) {
        continue;
      }
      if (offsets.keySet().removeIf(partition::replaces)) {
        doubts.add(partition.topic() + " was created again, and its unread records are gone.");
      }
      long next = offsets.getOrDefault(partition, 0L);
      Long fork = forks.get(partition);
      if (fork != null) {
        // Offsets 0 to 9 are counted, Kafka loses 5 to 9, and new records take 5 to 12. Going on at
        // 10 would skip five of them.
        doubts.add(
            "%s was read to offset %s, and Kafka has since lost its end. Counting goes on at %s."
                .formatted(partition, next, fork));
        next = fork;
      }
      if (next < range.start()) {
        doubts.add(stretch(partition, next, range.start()) + " were deleted unread.");
      } else if (next > range.end()) {
        doubts.add(
            partition + " was read to offset " + next + ", and now ends at " + range.end() + ".");
      }
      offsets.put(partition, Math.min(Math.max(next, range.start()), range.end()));
    }
    return offsets;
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
