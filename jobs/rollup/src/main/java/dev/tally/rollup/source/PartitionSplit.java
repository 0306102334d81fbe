package dev.tally.rollup.source;

import dev.tally.commit.PartitionCursor;
import org.apache.flink.api.connector.source.SourceSplit;

/** A cursor, in the form that Flink deals out to readers and checkpoints. */
record PartitionSplit(PartitionCursor cursor) implements SourceSplit {
  @Override
  public String splitId() {
    return cursor.partition() + "/" + cursor.partition().topicId();
  }
}
