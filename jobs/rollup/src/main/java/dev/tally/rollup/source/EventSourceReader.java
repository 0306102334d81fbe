package dev.tally.rollup.source;

import static java.util.Objects.requireNonNull;

import dev.tally.commit.PartitionCursor;
import dev.tally.counter.Catalog;
import dev.tally.kafka.CatalogFollower;
import dev.tally.kafka.EventFetcher;
import dev.tally.kafka.EventFetcher.Fetched;
import dev.tally.kafka.Topics;
import dev.tally.rollup.JobRun;
import dev.tally.rollup.source.PolledRecords.Slice;
import dev.tally.store.ExactnessLost;
import dev.tally.store.InputPosition;
import dev.tally.store.SourcePartition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;

/**
 * Reads one task's partitions. A cursor moves in the same call that emits its records, so the
 * checkpointed offsets and the position that the decoder reports always agree.
 */
final class EventSourceReader implements SourceReader<PolledRecords, PartitionSplit> {
  private final JobRun run;
  private final Counter recordsIn;
  private final Set<String> countedTopics;
  private final Map<SourcePartition, PartitionCursor> cursors = new HashMap<>();
  private final List<PartitionCursor> unstarted = new ArrayList<>();

  /** Cursors of sources that were removed, kept so that one added again does not count twice. */
  private final List<PartitionCursor> dormant = new ArrayList<>();

  private final CompletenessTracker completeness = new CompletenessTracker();
  private volatile CompletableFuture<Void> available = new CompletableFuture<>();
  private final CatalogFollower follower;
  private final EventFetcher live;
  private final BackfillReader backfiller;
  private final CompletableFuture<Void> countersKnown;
  private Catalog catalog = Catalog.EMPTY;
  private @Nullable InputPosition emitted;

  EventSourceReader(JobRun run, Counter recordsIn) {
    this.run = run;
    this.recordsIn = recordsIn;
    countedTopics = Topics.counted(run.settings());
    live = EventFetcher.exact(run.settings().kafka(), this::wake);
    backfiller = new BackfillReader(run.settings().kafka(), cursors, this::wake);
    follower = CatalogFollower.start(run.settings().kafka(), changed -> wake());
    countersKnown = follower.ready().whenComplete((ready, failure) -> wake());
  }

  @Override
  public void start() {}

  @Override
  public InputStatus pollNext(ReaderOutput<PolledRecords> output) {
    if (available.isDone()) {
      available = new CompletableFuture<>();
    }
    if (!countersKnown.isDone() || !completeness.started()) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    adopt(follower.catalog());
    List<Slice> slices = new ArrayList<>(1);
    boolean readLive = pollLive(slices);
    boolean readOld = backfiller.poll(catalog, slices);
    InputPosition position = position();
    if (!slices.isEmpty() || !position.equals(emitted)) {
      emitted = position;
      slices.forEach(slice -> recordsIn.inc(slice.records().size()));
      output.collect(new PolledRecords(slices, catalog, position, live.unread()));
    }
    return readLive || readOld ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
  }

  private void adopt(Catalog newest) {
    if (newest.version() == catalog.version() && unstarted.isEmpty()) {
      return;
    }
    catalog = newest;
    for (PartitionCursor cursor : unstarted) {
      requireCounters(cursor);
      cursors.put(cursor.partition(), cursor);
      live.read(cursor.partition(), cursor.nextOffset(), Long.MAX_VALUE);
    }
    unstarted.clear();
    cursors.forEach((at, cursor) -> cursor.adopt(catalog, completeness.oldestOffset(at)));
  }

  /** The topic keeps a record of every id for ever, so one that is missing was lost. */
  private void requireCounters(PartitionCursor restored) {
    for (int id : restored.liveFromOffsets().keySet()) {
      if (catalog.entry(id) == null) {
        throw run.halt(ExactnessLost.counterGone(Topics.counters(run.settings().kafka()), id));
      }
    }
  }

  private boolean pollLive(List<Slice> slices) {
    Fetched fetched;
    try {
      fetched = live.poll();
    } catch (ExactnessLost lost) {
      throw run.halt(lost);
    }
    if (fetched != null) {
      requireNonNull(cursors.get(fetched.partition())).advance(fetched.to());
      slices.add(new Slice(fetched.partition(), fetched.records(), null));
    }
    return fetched != null;
  }

  private InputPosition position() {
    Map<SourcePartition, Long> offsets = new HashMap<>();
    cursors.forEach((partition, cursor) -> offsets.put(partition, cursor.nextOffset()));
    return new InputPosition(
        offsets,
        catalog.version(),
        completeness.completeThrough(cursors.values()),
        catalog.lastId(),
        backfiller.underWay(catalog));
  }

  @Override
  public List<PartitionSplit> snapshotState(long checkpointId) {
    return Stream.of(cursors.values(), unstarted, dormant)
        .flatMap(held -> held.stream().map(cursor -> new PartitionSplit(cursor.copy())))
        .toList();
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return available;
  }

  @Override
  public void addSplits(List<PartitionSplit> added) {
    for (PartitionSplit split : added) {
      PartitionCursor cursor = split.cursor();
      (countedTopics.contains(cursor.partition().topic()) ? unstarted : dormant).add(cursor);
    }
    wake();
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    completeness.add((EndOffsetsEvent) event);
    backfiller.skipDeleted(completeness);
    wake();
  }

  @Override
  public void notifyNoMoreSplits() {}

  private void wake() {
    available.complete(null);
  }

  @Override
  public void close() {
    follower.close();
    backfiller.close();
    live.close();
  }
}
