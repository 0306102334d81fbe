package dev.tally.rollup.source;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.store.SourcePartition;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * How far one partition has been read. It also notes the offset at which each counter began to
 * count live, so a backfill is exactly the records before that: no overlap, and no gap.
 */
final class PartitionSplit implements SourceSplit {
  /** A backfill of the offsets from {@code start} up to {@code end}, done up to {@code next}. */
  record Replay(long start, long next, long end) {}

  private final SourcePartition partition;
  private final int recoveredThroughId;
  private final Map<Integer, Long> liveFrom;
  private final Map<Integer, Replay> replays;
  private long next;

  /** What counters up to {@code recoveredThroughId} have counted is unknown, so none backfills. */
  PartitionSplit(SourcePartition partition, long next, int recoveredThroughId) {
    this(partition, next, recoveredThroughId, Map.of(), Map.of());
  }

  PartitionSplit(
      SourcePartition partition,
      long next,
      int recoveredThroughId,
      Map<Integer, Long> liveFrom,
      Map<Integer, Replay> replays) {
    this.partition = partition;
    this.next = next;
    this.recoveredThroughId = recoveredThroughId;
    this.liveFrom = new TreeMap<>(liveFrom);
    this.replays = new TreeMap<>(replays);
  }

  /** Must be called before any record is decoded with this catalog. */
  void adopt(Catalog catalog, long oldestOffset) {
    liveFrom.keySet().removeIf(id -> isDeleted(catalog, id));
    replays.keySet().removeIf(id -> isDeleted(catalog, id));
    for (Counter counter : catalog.counters()) {
      long live = liveFrom.computeIfAbsent(counter.id(), id -> id > recoveredThroughId ? next : 0);
      if (counter.definition().backfill() && live > oldestOffset) {
        replays.put(counter.id(), new Replay(oldestOffset, oldestOffset, live));
        liveFrom.put(counter.id(), 0L);
      }
    }
  }

  void advance(long offset) {
    next = offset;
  }

  void advanceReplay(int counterId, long offset) {
    replays.computeIfPresent(
        counterId,
        (id, replay) -> offset < replay.end ? new Replay(replay.start, offset, replay.end) : null);
  }

  void endReplaysBefore(long oldestOffset) {
    replays.values().removeIf(replay -> replay.end <= oldestOffset);
  }

  PartitionSplit copy() {
    return new PartitionSplit(partition, next, recoveredThroughId, liveFrom, replays);
  }

  SourcePartition partition() {
    return partition;
  }

  long next() {
    return next;
  }

  int recoveredThroughId() {
    return recoveredThroughId;
  }

  /** By counter id. It is 0 for a counter with nothing left to backfill. */
  Map<Integer, Long> liveFrom() {
    return liveFrom;
  }

  /** The unfinished backfills, by counter id. */
  Map<Integer, Replay> replays() {
    return replays;
  }

  @Override
  public String splitId() {
    return partition + "/" + partition.topicId();
  }

  private static boolean isDeleted(Catalog catalog, int id) {
    Catalog.Entry entry = catalog.entry(id);
    return entry != null && entry.record().deleted();
  }
}
