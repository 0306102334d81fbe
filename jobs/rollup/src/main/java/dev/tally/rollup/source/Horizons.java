package dev.tally.rollup.source;

import dev.tally.store.Extent;
import dev.tally.store.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The horizons that a reader has yet to pass. */
final class Horizons {
  private static final int MAX_PENDING = 256;

  private final List<Horizon> pending = new ArrayList<>();
  private Map<Partition, Extent> newest = Map.of();
  private boolean started;
  private long completeThrough;

  void add(Horizon horizon) {
    if (pending.size() == MAX_PENDING) {
      // Far behind, keep every other one: the answer gets coarser, and stays true.
      List<Horizon> kept =
          IntStream.range(0, MAX_PENDING / 2).mapToObj(i -> pending.get(2 * i)).toList();
      pending.clear();
      pending.addAll(kept);
    }
    pending.add(horizon);
    newest = horizon.extents();
    started = true;
  }

  /** Whether one has come, which means that the reader has its partitions. */
  boolean started() {
    return started;
  }

  long oldestOffset(Partition partition) {
    Extent extent = newest.get(partition);
    return extent == null ? 0 : extent.start();
  }

  long completeThrough(Collection<Cursor> cursors) {
    while (!pending.isEmpty() && cursors.stream().allMatch(c -> hasPassed(c, pending.get(0)))) {
      completeThrough = Math.max(completeThrough, pending.remove(0).time());
    }
    return completeThrough;
  }

  private static boolean hasPassed(Cursor cursor, Horizon horizon) {
    Extent extent = horizon.extents().get(cursor.partition());
    return extent == null || cursor.next() >= extent.end();
  }
}
