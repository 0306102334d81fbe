package dev.tally.rollup.source;

import dev.tally.store.Partition;
import java.util.List;
import java.util.Set;

/**
 * The state of {@link PartitionFinder}.
 *
 * @param started whether the job has taken its first offsets from the store's head
 * @param known every partition that has a cursor, here or in a reader
 */
record Discovered(boolean started, Set<Partition> known, List<Cursor> unassigned) {
  static final Discovered NOTHING = new Discovered(false, Set.of(), List.of());
}
