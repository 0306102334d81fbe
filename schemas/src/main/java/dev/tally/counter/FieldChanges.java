package dev.tally.counter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.util.Map;

/** The fields in which two versions of a counter differ, with their old and their new values. */
public record FieldChanges(ObjectNode from, ObjectNode to) {
  public static FieldChanges between(JsonNode before, JsonNode after) {
    ObjectNode from = Json.object();
    ObjectNode to = Json.object();
    for (Map.Entry<String, JsonNode> field : after.properties()) {
      JsonNode old = before.get(field.getKey());
      // A version that an earlier release recorded lacks the fields that came since.
      if (old == null ? !CounterJson.isUnused(field) : !old.equals(field.getValue())) {
        from.set(field.getKey(), old);
        to.set(field.getKey(), field.getValue());
      }
    }
    return new FieldChanges(from, to);
  }
}
