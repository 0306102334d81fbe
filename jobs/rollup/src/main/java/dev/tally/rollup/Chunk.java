package dev.tally.rollup;

import dev.tally.commit.Partition;
import dev.tally.commit.Position;
import dev.tally.kafka.EventRecord;
import dev.tally.model.Catalog;
import dev.tally.model.Counter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reader hands its decoder: some records, and the reader's position after them.
 *
 * @param unread how many more live records Kafka is known to hold for this reader
 */
record Chunk(List<Slice> slices, Catalog catalog, Position position, long unread) {

  /** Records of one partition, for every counter or for the one that is being backfilled. */
  record Slice(Partition partition, List<EventRecord> records, @Nullable Counter backfilling) {}
}
