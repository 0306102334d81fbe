package dev.tally.rollup.source;

import dev.tally.store.SourcePartition;
import java.util.List;
import java.util.Set;

/**
 * The state of {@link EventSourceEnumerator}.
 *
 * @param started whether the job has taken its first offsets from the store's head
 * @param known every partition that has a cursor, here or in a reader
 */
record EnumeratorState(
    boolean started, Set<SourcePartition> known, List<PartitionSplit> unassigned) {
  static final EnumeratorState NOTHING = new EnumeratorState(false, Set.of(), List.of());
}
