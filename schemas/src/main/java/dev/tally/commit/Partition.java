package dev.tally.commit;

import java.util.Comparator;

/** A Kafka partition. The topic's id is part of it, so a recreated topic has other partitions. */
public record Partition(String topic, String topicId, int index) implements Comparable<Partition> {
  private static final Comparator<Partition> ORDER =
      Comparator.comparing(Partition::topic)
          .thenComparing(Partition::topicId)
          .thenComparingInt(Partition::index);

  @Override
  public int compareTo(Partition other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return topic + "-" + index;
  }
}
