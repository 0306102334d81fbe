package dev.tally.event;

import org.jspecify.annotations.Nullable;

/** An existing topic that is counted as it is, and the fields that stand for an event's own. */
public interface SourceTopic {
  String topic();

  /** The type of all its events. Null if {@link #typeField} holds it. */
  @Nullable String type();

  @Nullable String typeField();

  @Nullable String timeField();

  @Nullable String idField();
}
