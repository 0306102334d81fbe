package dev.tally.commit.intake;

import org.jspecify.annotations.Nullable;

/** Where a record is in Kafka. {@code partition} is the topic, a hyphen and the number. */
public record RecordOrigin(String partition, long offset) {
  boolean isBefore(@Nullable RecordOrigin other) {
    return other != null && partition.equals(other.partition) && offset < other.offset;
  }

  /** As a reject's header gives it. */
  public String text() {
    return partition + "@" + offset;
  }
}
