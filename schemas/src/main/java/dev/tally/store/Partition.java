package dev.tally.store;

import java.io.Serializable;
import java.util.Comparator;

/** A Kafka partition. The topic's id is part of it, so a recreated topic has other partitions. */
public record Partition(String topic, String topicId, int index)
    implements Comparable<Partition>, Serializable {
  private static final Comparator<Partition> ORDER =
      Comparator.comparing(Partition::topic)
          .thenComparing(Partition::topicId)
          .thenComparingInt(Partition::index);

  /** Whether the other belongs to a deleted topic that had this one's name. */
  public boolean replaces(Partition other) {
    return topic.equals(other.topic) && !topicId.equals(other.topicId);
  }

  @Override
  public int compareTo(Partition other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return topic + "-" + index;
  }
}
