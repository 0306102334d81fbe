package dev.tally.counter;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tally.json.Json;
import org.jspecify.annotations.Nullable;

/** Reads an erasure from a place that others can write to. No message quotes its text. */
public final class StoredErasure {
  private StoredErasure() {}

  /**
   * Null for text that no release of Tally wrote.
   *
   * @throws IllegalStateException for a later release's erasure, which must not be passed over
   */
  public static @Nullable Erasure read(String text) {
    try {
      if (Json.MAPPER.readTree(text).path("format").asInt() < 1) {
        return null;
      }
    } catch (JsonProcessingException | NumberFormatException notJson) {
      return null;
    }
    Erasure erasure = Erasure.fromJson(text);
    // An empty value would match every key.
    return erasure.id() > 0 && !erasure.dimensions().containsValue("") ? erasure : null;
  }
}
