package dev.tally.cdc;

import dev.tally.counter.CounterRecord;
import dev.tally.counter.Erasure;

/** A record on its way to the counters topic. It is public for Flink's serializer. */
public record Publication(boolean isErasure, String json) {
  static Publication of(CounterRecord counter) {
    return new Publication(false, counter.toJson());
  }

  static Publication of(Erasure erasure) {
    return new Publication(true, erasure.toJson());
  }

  /** Flink may quote a record in an error, and an erasure's values must reach no log. */
  @Override
  public String toString() {
    return isErasure ? "an erasure" : json;
  }
}
