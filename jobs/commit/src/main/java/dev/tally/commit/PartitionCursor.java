package dev.tally.commit;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.store.InputPosition.Backfill;
import dev.tally.store.OffsetRange;
import dev.tally.store.SourcePartition;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far one partition has been read. It also notes the offset at which each counter began to
 * count live, so a backfill is exactly the records before that: no overlap, and no gap.
 */
public final class PartitionCursor {
  /** One counter's backfill of this partition, done up to {@code nextOffset}. */
  public record Replay(long startOffset, long nextOffset, long endOffset) {}

  private final SourcePartition partition;
  private final int recoveredThroughId;
  private final Map<Integer, Long> liveFromOffsets;
  private final Map<Integer, Replay> replays;
  private long nextOffset;

  /** What counters up to {@code recoveredThroughId} have counted is unknown, so none backfills. */
  public PartitionCursor(SourcePartition partition, long nextOffset, int recoveredThroughId) {
    this(partition, nextOffset, recoveredThroughId, Map.of(), Map.of());
  }

  public PartitionCursor(
      SourcePartition partition,
      long nextOffset,
      int recoveredThroughId,
      Map<Integer, Long> liveFromOffsets,
      Map<Integer, Replay> replays) {
    this.partition = partition;
    this.nextOffset = nextOffset;
    this.recoveredThroughId = recoveredThroughId;
    this.liveFromOffsets = new TreeMap<>(liveFromOffsets);
    this.replays = new TreeMap<>(replays);
  }

  /** Must be called before any record is decoded with this catalog. */
  public void adopt(Catalog catalog, long oldestOffset) {
    liveFromOffsets.keySet().removeIf(catalog::isDeleted);
    replays.keySet().removeIf(catalog::isDeleted);
    for (Counter counter : catalog.counters()) {
      // A counter has counted offsets 0 to 99, the state is lost, and `tally recover` starts this
      // cursor at 100. The counter looks new here, and a backfill would count those 100 again.
      long liveFrom =
          liveFromOffsets.computeIfAbsent(
              counter.id(), id -> id > recoveredThroughId ? nextOffset : 0);
      if (counter.definition().backfill() && liveFrom > oldestOffset) {
        replays.put(counter.id(), new Replay(oldestOffset, oldestOffset, liveFrom));
        // The backfill ends, and then any edit brings a catalog that still asks for one. Had the
        // offset stayed, it would begin again.
        liveFromOffsets.put(counter.id(), 0L);
      }
    }
  }

  public void advance(long offset) {
    nextOffset = offset;
  }

  /** The offsets that one pass must read to serve every backfill, or null if none is due. */
  public @Nullable OffsetRange nextPass(Catalog catalog) {
    return due(catalog).values().stream()
        .map(replay -> new OffsetRange(replay.nextOffset, replay.endOffset))
        .reduce(
            (a, b) -> new OffsetRange(Math.min(a.start(), b.start()), Math.max(a.end(), b.end())))
        .orElse(null);
  }

  /** Moves the backfills past what a pass has fetched, and gives each counter its part of it. */
  public Map<Counter, OffsetRange> backfill(Catalog catalog, OffsetRange fetched) {
    Map<Counter, OffsetRange> parts = new LinkedHashMap<>();
    due(catalog)
        .forEach(
            (counter, replay) -> {
              // A pass is at offset 500 when a second counter joins, at 0. If that one took this
              // fetch, it would move past 500 and never see the records before. It waits a pass.
              if (fetched.contains(replay.nextOffset)) {
                long end = Math.min(fetched.end(), replay.endOffset);
                parts.put(counter, new OffsetRange(replay.nextOffset, end));
                replays.put(counter.id(), new Replay(replay.startOffset, end, replay.endOffset));
              }
            });
    replays.values().removeIf(replay -> replay.nextOffset == replay.endOffset);
    return parts;
  }

  public void endReplaysBefore(long oldestOffset) {
    replays.values().removeIf(replay -> replay.endOffset <= oldestOffset);
  }

  /** Adds the sizes of the backfills that are due to those of other partitions, by counter id. */
  public void addBackfillsTo(Map<Integer, Backfill> sizes, Catalog catalog) {
    due(catalog)
        .forEach(
            (counter, r) ->
                sizes.merge(
                    counter.id(),
                    new Backfill(r.endOffset - r.nextOffset, r.endOffset - r.startOffset),
                    Backfill::plus));
  }

  /** A backfill rests while its counter is paused, or no longer asks for one. */
  private Map<Counter, Replay> due(Catalog catalog) {
    Map<Counter, Replay> due = new LinkedHashMap<>();
    replays.forEach(
        (id, replay) -> {
          Counter counter = catalog.byId(id);
          if (counter != null
              && counter.definition().backfill()
              && !counter.definition().paused()) {
            due.put(counter, replay);
          }
        });
    return due;
  }

  public PartitionCursor copy() {
    return new PartitionCursor(partition, nextOffset, recoveredThroughId, liveFromOffsets, replays);
  }

  public SourcePartition partition() {
    return partition;
  }

  public long nextOffset() {
    return nextOffset;
  }

  public int recoveredThroughId() {
    return recoveredThroughId;
  }

  /** By counter id. It is 0 for a counter with nothing left to backfill. */
  public Map<Integer, Long> liveFromOffsets() {
    return liveFromOffsets;
  }

  /** The unfinished backfills, by counter id. */
  public Map<Integer, Replay> replays() {
    return replays;
  }
}
