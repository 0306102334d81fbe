package dev.tally.counter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * What the counters topic says of one counter id.
 *
 * @param definition the last valid version, kept after a delete too; null if there never was one
 * @param error why the row in MySQL is not the version in force
 * @param revision identifies the content of the MySQL row that this record answers
 * @param countingSince the Unix second at which the counter first became valid
 */
public record CounterRecord(
    int id,
    @Nullable CounterDefinition definition,
    @Nullable String error,
    boolean deleted,
    String revision,
    long countingSince) {

  private static final int FORMAT = 1;

  public String toJson() {
    ObjectNode json = Json.MAPPER.createObjectNode().put("format", FORMAT).put("id", id);
    json.set("definition", definition == null ? null : CounterJson.write(definition));
    return json.put("error", error)
        .put("deleted", deleted)
        .put("revision", revision)
        .put("countingSince", countingSince)
        .toString();
  }

  public static CounterRecord fromJson(String text) {
    JsonNode json = Json.readStored("A record of the counters topic", text, FORMAT);
    return new CounterRecord(
        json.path("id").asInt(),
        json.hasNonNull("definition") ? CounterJson.read(json.get("definition")) : null,
        json.path("error").textValue(),
        json.path("deleted").asBoolean(),
        json.path("revision").asText(),
        json.path("countingSince").asLong());
  }
}
