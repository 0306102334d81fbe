package dev.tally.rollup.source;

import dev.tally.commit.PartitionCursor;
import dev.tally.commit.state.EnumeratorState;
import dev.tally.kafka.OffsetLookup;
import dev.tally.kafka.Topics;
import dev.tally.rollup.JobRun;
import dev.tally.scylla.CqlCommitStore;
import dev.tally.scylla.StoreSession;
import dev.tally.settings.Settings;
import dev.tally.store.ExactnessLost;
import dev.tally.store.InputPosition;
import dev.tally.store.OffsetRange;
import dev.tally.store.SourcePartition;
import dev.tally.store.StoreHead;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at Kafka each second: gives new partitions to readers, then tells them the horizon. */
final class EventSourceEnumerator implements SplitEnumerator<PartitionSplit, EnumeratorState> {
  private static final Logger LOG = LoggerFactory.getLogger(EventSourceEnumerator.class);
  private static final long PERIOD_MILLIS = 1_000;

  /** {@code head} is read only until the job has started. */
  private record Look(EndOffsetsEvent endOffsets, Optional<StoreHead> head) {}

  private final JobRun run;
  private final SplitEnumeratorContext<PartitionSplit> context;
  private final OffsetLookup offsetRanges;
  private final Set<SourcePartition> known;
  private final List<PartitionCursor> unassigned;
  private volatile boolean started;
  private @Nullable EndOffsetsEvent newest;
  private boolean failing;

  EventSourceEnumerator(
      JobRun run, SplitEnumeratorContext<PartitionSplit> context, EnumeratorState state) {
    this.run = run;
    this.context = context;
    offsetRanges = new OffsetLookup(run.settings().kafka());
    known = new HashSet<>(state.known());
    unassigned = new ArrayList<>(state.unassigned());
    started = state.started();
  }

  @Override
  public void start() {
    context.callAsync(this::look, this::saw, 0, PERIOD_MILLIS);
  }

  /** Runs on a worker thread. All else runs on the coordinator's. */
  private Look look() throws ExecutionException, InterruptedException {
    Optional<StoreHead> head = Optional.empty();
    if (!started) {
      try (StoreSession store = run.connect()) {
        head = new CqlCommitStore(store).head().get();
      }
    }
    long time = Instant.now().getEpochSecond();
    return new Look(
        new EndOffsetsEvent(time, offsetRanges.of(Topics.counted(run.settings())).get()), head);
  }

  private void saw(@Nullable Look look, @Nullable Throwable failure) {
    if (look == null && !failing) {
      LOG.warn(
          "Cannot list the partitions to count, and will keep trying: {}", String.valueOf(failure));
    }
    failing = look == null;
    if (look == null) {
      return;
    }
    try {
      if (!started) {
        InputPosition origin = StoreHead.requireFreshStart(look.head).position();
        origin
            .offsets()
            .forEach((at, next) -> add(new PartitionCursor(at, next, origin.lastCounterId())));
        started = true;
      }
      discover(look.endOffsets.offsetRanges());
    } catch (ExactnessLost lost) {
      throw run.halt(lost);
    }
    newest = look.endOffsets;
    context.registeredReaders().keySet().forEach(this::addReader);
  }

  private void discover(Map<SourcePartition, OffsetRange> held) {
    Set<String> begun = known.stream().map(SourcePartition::topic).collect(Collectors.toSet());
    held.forEach(
        (partition, range) -> {
          if (known.contains(partition)) {
            return;
          }
          if (known.stream().anyMatch(partition::replaces)) {
            throw ExactnessLost.topicReplaced(partition.topic());
          }
          // A partition added to a topic that is being counted owes all its records.
          long first = begun.contains(partition.topic()) ? 0 : firstOffset(partition, range);
          add(new PartitionCursor(partition, first, 0));
        });
  }

  private long firstOffset(SourcePartition partition, OffsetRange range) {
    boolean latest =
        run.settings().sources().values().stream()
            .anyMatch(
                s -> s.topic().equals(partition.topic()) && s.start() == Settings.Start.LATEST);
    return latest ? range.end() : range.start();
  }

  private void add(PartitionCursor cursor) {
    known.add(cursor.partition());
    unassigned.add(cursor);
  }

  @Override
  public void addReader(int reader) {
    if (newest == null) {
      return;
    }
    for (Iterator<PartitionCursor> waiting = unassigned.iterator(); waiting.hasNext(); ) {
      PartitionCursor cursor = waiting.next();
      long spread = (long) cursor.partition().topic().hashCode() + cursor.partition().index();
      if (Math.floorMod(spread, context.currentParallelism()) == reader) {
        context.assignSplit(new PartitionSplit(cursor), reader);
        waiting.remove();
      }
    }
    context.sendEventToSourceReader(reader, newest);
  }

  @Override
  public void addSplitsBack(List<PartitionSplit> splits, int reader) {
    splits.forEach(split -> unassigned.add(split.cursor()));
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {}

  @Override
  public EnumeratorState snapshotState(long checkpointId) {
    return new EnumeratorState(started, Set.copyOf(known), List.copyOf(unassigned));
  }

  @Override
  public void close() {
    offsetRanges.close();
  }
}
