package dev.tally.rollup.source;

import dev.tally.commit.PartitionCursor;
import dev.tally.store.OffsetRange;
import dev.tally.store.SourcePartition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Tells through which second a reader has all records, by the end offsets that it has passed. */
final class CompletenessTracker {
  private static final int MAX_PENDING = 256;

  private final List<EndOffsetsEvent> pending = new ArrayList<>();
  private Map<SourcePartition, OffsetRange> newest = Map.of();
  private boolean started;
  private long completeThroughSecond;

  void add(EndOffsetsEvent endOffsets) {
    if (pending.size() == MAX_PENDING) {
      // Far behind, keep every other one: the answer gets coarser, and stays true.
      List<EndOffsetsEvent> kept =
          IntStream.range(0, MAX_PENDING / 2).mapToObj(i -> pending.get(2 * i)).toList();
      pending.clear();
      pending.addAll(kept);
    }
    pending.add(endOffsets);
    newest = endOffsets.offsetRanges();
    started = true;
  }

  /** Whether one has come, which means that the reader has its partitions. */
  boolean started() {
    return started;
  }

  long oldestOffset(SourcePartition partition) {
    OffsetRange range = newest.get(partition);
    return range == null ? 0 : range.start();
  }

  long completeThrough(Collection<PartitionCursor> cursors) {
    while (!pending.isEmpty() && cursors.stream().allMatch(c -> hasPassed(c, pending.get(0)))) {
      completeThroughSecond = Math.max(completeThroughSecond, pending.remove(0).atSecond());
    }
    return completeThroughSecond;
  }

  private static boolean hasPassed(PartitionCursor cursor, EndOffsetsEvent endOffsets) {
    OffsetRange range = endOffsets.offsetRanges().get(cursor.partition());
    return range == null || cursor.nextOffset() >= range.end();
  }
}
