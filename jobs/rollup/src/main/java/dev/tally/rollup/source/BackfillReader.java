package dev.tally.rollup.source;

import dev.tally.commit.PartitionCursor;
import dev.tally.counter.Catalog;
import dev.tally.kafka.EventFetcher;
import dev.tally.kafka.EventFetcher.Fetched;
import dev.tally.kafka.EventRecord;
import dev.tally.rollup.source.PolledRecords.Slice;
import dev.tally.settings.Settings;
import dev.tally.store.InputPosition.Backfill;
import dev.tally.store.OffsetRange;
import dev.tally.store.SourcePartition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a reader's partitions a second time for the counters that backfill. One pass serves all of
 * them. A counter that joins behind the pass waits for the next.
 */
final class BackfillReader implements AutoCloseable {
  private final Settings.Kafka kafka;
  private final Map<SourcePartition, PartitionCursor> cursors;
  private final Runnable onAvailable;
  private final Map<SourcePartition, Long> passEnds = new HashMap<>();
  private @Nullable EventFetcher pass;

  BackfillReader(
      Settings.Kafka kafka, Map<SourcePartition, PartitionCursor> cursors, Runnable onAvailable) {
    this.kafka = kafka;
    this.cursors = cursors;
    this.onAvailable = onAvailable;
  }

  /**
   * Adds the next records to {@code slices} and moves the cursors past them. False if none came.
   */
  boolean poll(Catalog catalog, List<Slice> slices) {
    if (pass == null) {
      begin(catalog);
    }
    Fetched fetched = pass == null ? null : pass.poll();
    PartitionCursor cursor = fetched == null ? null : cursors.get(fetched.partition());
    if (fetched == null || cursor == null) {
      return false;
    }
    boolean wanted = cursor.nextPass(catalog) != null;
    cursor
        .backfill(catalog, new OffsetRange(fetched.from(), fetched.to()))
        .forEach(
            (counter, part) -> {
              List<EventRecord> records =
                  fetched.records().stream().filter(r -> part.contains(r.offset())).toList();
              slices.add(new Slice(fetched.partition(), records, counter));
            });
    if (!wanted || fetched.to() >= passEnds.getOrDefault(fetched.partition(), 0L)) {
      passEnds.remove(fetched.partition());
    }
    if (passEnds.isEmpty()) {
      close();
    }
    return true;
  }

  /** Ends the backfills whose records Kafka has all deleted, since no fetch would end them. */
  void skipDeleted(CompletenessTracker completeness) {
    cursors.forEach((at, cursor) -> cursor.endReplaysBefore(completeness.oldestOffset(at)));
    passEnds.entrySet().removeIf(end -> end.getValue() <= completeness.oldestOffset(end.getKey()));
    if (passEnds.isEmpty()) {
      close();
    }
  }

  Map<Integer, Backfill> underWay(Catalog catalog) {
    Map<Integer, Backfill> underWay = new HashMap<>();
    cursors.values().forEach(cursor -> cursor.addBackfillsTo(underWay, catalog));
    return underWay;
  }

  private void begin(Catalog catalog) {
    for (PartitionCursor cursor : cursors.values()) {
      OffsetRange due = cursor.nextPass(catalog);
      if (due != null) {
        pass = pass == null ? EventFetcher.retained(kafka, onAvailable) : pass;
        pass.read(cursor.partition(), due.start(), due.end());
        passEnds.put(cursor.partition(), due.end());
      }
    }
  }

  @Override
  public void close() {
    if (pass != null) {
      pass.close();
      pass = null;
    }
  }
}
