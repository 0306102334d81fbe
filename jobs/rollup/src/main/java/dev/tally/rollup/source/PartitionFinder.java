package dev.tally.rollup.source;

import dev.tally.kafka.Extents;
import dev.tally.kafka.Topics;
import dev.tally.rollup.Run;
import dev.tally.scylla.CqlLedger;
import dev.tally.scylla.StoreSession;
import dev.tally.settings.Settings;
import dev.tally.store.ExactnessLost;
import dev.tally.store.Extent;
import dev.tally.store.Head;
import dev.tally.store.Partition;
import dev.tally.store.Position;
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
final class PartitionFinder implements SplitEnumerator<Cursor, Discovered> {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionFinder.class);
  private static final long PERIOD_MILLIS = 1_000;

  /** {@code head} is read only until the job has started. */
  private record Look(Horizon horizon, Optional<Head> head) {}

  private final Run run;
  private final SplitEnumeratorContext<Cursor> context;
  private final Extents extents;
  private final Set<Partition> known;
  private final List<Cursor> unassigned;
  private volatile boolean started;
  private @Nullable Horizon newest;
  private boolean failing;

  PartitionFinder(Run run, SplitEnumeratorContext<Cursor> context, Discovered state) {
    this.run = run;
    this.context = context;
    extents = new Extents(run.settings().kafka());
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
    Optional<Head> head = Optional.empty();
    if (!started) {
      try (StoreSession store = run.connect()) {
        head = new CqlLedger(store).head().get();
      }
    }
    long time = Instant.now().getEpochSecond();
    return new Look(new Horizon(time, extents.of(Topics.counted(run.settings())).get()), head);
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
        Position origin = Head.requireFreshStart(look.head).position();
        origin.offsets().forEach((at, next) -> add(new Cursor(at, next, origin.lastCounterId())));
        started = true;
      }
      discover(look.horizon.extents());
    } catch (ExactnessLost lost) {
      throw run.halt(lost);
    }
    newest = look.horizon;
    context.registeredReaders().keySet().forEach(this::addReader);
  }

  private void discover(Map<Partition, Extent> held) {
    Set<String> begun = known.stream().map(Partition::topic).collect(Collectors.toSet());
    held.forEach(
        (partition, extent) -> {
          if (known.contains(partition)) {
            return;
          }
          if (known.stream().anyMatch(partition::replaces)) {
            throw ExactnessLost.topicReplaced(partition.topic());
          }
          // A partition added to a topic that is being counted owes all its records.
          long first = begun.contains(partition.topic()) ? 0 : firstOffset(partition, extent);
          add(new Cursor(partition, first, 0));
        });
  }

  private long firstOffset(Partition partition, Extent extent) {
    boolean latest =
        run.settings().sources().values().stream()
            .anyMatch(
                s -> s.topic().equals(partition.topic()) && s.start() == Settings.Start.LATEST);
    return latest ? extent.end() : extent.start();
  }

  private void add(Cursor cursor) {
    known.add(cursor.partition());
    unassigned.add(cursor);
  }

  @Override
  public void addReader(int reader) {
    if (newest == null) {
      return;
    }
    for (Iterator<Cursor> waiting = unassigned.iterator(); waiting.hasNext(); ) {
      Cursor cursor = waiting.next();
      long spread = (long) cursor.partition().topic().hashCode() + cursor.partition().index();
      if (Math.floorMod(spread, context.currentParallelism()) == reader) {
        context.assignSplit(cursor, reader);
        waiting.remove();
      }
    }
    context.sendEventToSourceReader(reader, newest);
  }

  @Override
  public void addSplitsBack(List<Cursor> cursors, int reader) {
    unassigned.addAll(cursors);
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {}

  @Override
  public Discovered snapshotState(long checkpointId) {
    return new Discovered(started, Set.copyOf(known), List.copyOf(unassigned));
  }

  @Override
  public void close() {
    extents.close();
  }
}
