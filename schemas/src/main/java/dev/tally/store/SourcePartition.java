package dev.tally.store;

import java.io.Serializable;
import java.util.Comparator;

/** A Kafka partition. The topic's id is part of it, so a recreated topic has other partitions. */
public record SourcePartition(String topic, String topicId, int index)
    implements Comparable<SourcePartition>, Serializable {
  private static final Comparator<SourcePartition> ORDER =
      Comparator.comparing(SourcePartition::topic)
          .thenComparing(SourcePartition::topicId)
          .thenComparingInt(SourcePartition::index);

  /** Whether the other belongs to a deleted topic that had this one's name. */
  public boolean replaces(SourcePartition other) {
    return topic.equals(other.topic) && !topicId.equals(other.topicId);
  }

  @Override
  public int compareTo(SourcePartition other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return topic + "-" + index;
  }
}
