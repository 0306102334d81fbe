package dev.tally.rollup.source;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.kafka.EventFetcher;
import dev.tally.kafka.EventFetcher.Fetched;
import dev.tally.kafka.EventRecord;
import dev.tally.rollup.source.PartitionSplit.Replay;
import dev.tally.rollup.source.PolledRecords.Slice;
import dev.tally.settings.Settings;
import dev.tally.store.InputPosition.Backfill;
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
  private final Map<SourcePartition, PartitionSplit> cursors;
  private final Runnable onAvailable;
  private final Map<SourcePartition, Long> passEnds = new HashMap<>();
  private @Nullable EventFetcher pass;

  BackfillReader(
      Settings.Kafka kafka, Map<SourcePartition, PartitionSplit> cursors, Runnable onAvailable) {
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
    PartitionSplit cursor = fetched == null ? null : cursors.get(fetched.partition());
    if (fetched == null || cursor == null) {
      return false;
    }
    Map<Counter, Replay> due = due(cursor, catalog);
    due.forEach(
        (counter, replay) -> {
          if (fetched.from() <= replay.next() && replay.next() < fetched.to()) {
            List<EventRecord> records =
                fetched.records().stream()
                    .filter(r -> replay.next() <= r.offset() && r.offset() < replay.end())
                    .toList();
            slices.add(new Slice(fetched.partition(), records, counter));
            cursor.advanceReplay(counter.id(), fetched.to());
          }
        });
    if (due.isEmpty() || fetched.to() >= passEnds.getOrDefault(fetched.partition(), 0L)) {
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
    for (PartitionSplit cursor : cursors.values()) {
      due(cursor, catalog)
          .forEach(
              (counter, r) ->
                  underWay.merge(
                      counter.id(),
                      new Backfill(r.end() - r.next(), r.end() - r.start()),
                      Backfill::plus));
    }
    return underWay;
  }

  private void begin(Catalog catalog) {
    for (PartitionSplit cursor : cursors.values()) {
      long from = Long.MAX_VALUE;
      long until = 0;
      for (Replay replay : due(cursor, catalog).values()) {
        from = Math.min(from, replay.next());
        until = Math.max(until, replay.end());
      }
      if (from < until) {
        pass = pass == null ? EventFetcher.retained(kafka, onAvailable) : pass;
        pass.read(cursor.partition(), from, until);
        passEnds.put(cursor.partition(), until);
      }
    }
  }

  /** A backfill rests while its counter is paused, or no longer asks for one. */
  private static Map<Counter, Replay> due(PartitionSplit cursor, Catalog catalog) {
    Map<Counter, Replay> due = new HashMap<>();
    for (Map.Entry<Integer, Replay> replay : cursor.replays().entrySet()) {
      Counter counter = catalog.byId(replay.getKey());
      if (counter != null && counter.definition().backfill() && !counter.definition().paused()) {
        due.put(counter, replay.getValue());
      }
    }
    return due;
  }

  @Override
  public void close() {
    if (pass != null) {
      pass.close();
      pass = null;
    }
  }
}
