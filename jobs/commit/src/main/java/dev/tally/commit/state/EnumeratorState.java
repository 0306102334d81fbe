package dev.tally.commit.state;

import dev.tally.commit.PartitionCursor;
import dev.tally.store.SourcePartition;
import java.util.List;
import java.util.Set;

/**
 * What the source knows of its partitions, apart from the cursors that readers hold.
 *
 * @param started whether the job has taken its first offsets from the store's head
 * @param known every partition that has a cursor, here or in a reader
 */
public record EnumeratorState(
    boolean started, Set<SourcePartition> known, List<PartitionCursor> unassigned) {
  public static final EnumeratorState NOTHING = new EnumeratorState(false, Set.of(), List.of());
}
