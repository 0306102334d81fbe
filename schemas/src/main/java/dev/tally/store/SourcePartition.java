package dev.tally.store;

import dev.tally.counter.InputCut;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A Kafka partition. The topic's id is part of it, so a recreated topic has other partitions. */
public record SourcePartition(String topic, String topicId, int index)
    implements Comparable<SourcePartition>, Serializable {
  private static final Comparator<SourcePartition> ORDER =
      Comparator.comparing(SourcePartition::topic)
          .thenComparing(SourcePartition::topicId)
          .thenComparingInt(SourcePartition::index);

  /**
   * Kafka's zero id. Brokers before 2.8 give it, and so do some servers that only speak its
   * protocol.
   */
  public static final String UNKNOWN_ID = "AAAAAAAAAAAAAAAAAAAAAA";

  /**
   * Whether the other belongs to a deleted topic that had this one's name. An unknown id proves
   * nothing: a broker that is upgraded begins to give the real one, and a recovery that took this
   * for a new topic would count all of it again.
   */
  public boolean replaces(SourcePartition other) {
    return topic.equals(other.topic)
        && !topicId.equals(other.topicId)
        && !topicId.equals(UNKNOWN_ID)
        && !other.topicId.equals(UNKNOWN_ID);
  }

  /** This partition under the id that it is known by, which differs only if one is unknown. */
  public SourcePartition knownAs(Set<SourcePartition> known) {
    if (known.contains(this)) {
      return this;
    }
    return known.stream()
        .filter(other -> topic.equals(other.topic) && index == other.index && !replaces(other))
        .findAny()
        .orElse(this);
  }

  /** The cut at the ends of these partitions. */
  public static InputCut cutAt(Map<SourcePartition, OffsetRange> held) {
    Map<List<String>, List<Long>> ends = new LinkedHashMap<>();
    new TreeMap<>(held)
        .forEach(
            (at, range) -> {
              List<Long> own =
                  ends.computeIfAbsent(List.of(at.topic, at.topicId), topic -> new ArrayList<>());
              own.addAll(Collections.nCopies(at.index - own.size(), 0L));
              own.add(range.end());
            });
    return new InputCut(
        ends.entrySet().stream()
            .map(
                e ->
                    new InputCut.Topic(
                        e.getKey().get(0), e.getKey().get(1), List.copyOf(e.getValue())))
            .toList());
  }

  /** Its first offset after the cut. That is 0 if the cut does not know this partition. */
  public long offsetAt(InputCut cut) {
    for (InputCut.Topic other : cut.topics()) {
      if (topic.equals(other.name())
          && index < other.ends().size()
          && !replaces(new SourcePartition(other.name(), other.id(), index))) {
        return other.ends().get(index);
      }
    }
    return 0;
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
