package dev.tally.service.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.FieldValue;
import dev.tally.counter.JsonMembers;
import dev.tally.counter.Keys;
import dev.tally.json.InvalidInput;
import dev.tally.service.http.Request;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One key over one range, as a user asked for it in a URL or in JSON. */
record Lookup(QueryTarget target, QueryBounds bounds) {
  private static final String DIMENSION = "dim.";

  static final List<String> PARAMETERS =
      List.of("key", "counter", DIMENSION + "*", "fromTime", "toTime", "zone");

  private static final List<String> FIELDS =
      List.of("key", "counter", "dimensions", "fromTime", "toTime", "zone");

  /** Room for the longest key before it is normalised. */
  private static final int MAX_CHARS = 4 * Keys.MAX_BYTES;

  static Lookup ofUrl(Request request, Catalog catalog, Instant now) {
    Map<String, FieldValue> dimensions = new LinkedHashMap<>();
    for (Map.Entry<String, String> given : request.parameters().entrySet()) {
      if (given.getKey().startsWith(DIMENSION)) {
        FieldValue value = new FieldValue(FieldValue.Kind.STRING, given.getValue());
        dimensions.put(given.getKey().substring(DIMENSION.length()), value);
      }
    }
    ZoneId zone = QueryBounds.zone(request.parameter("zone"));
    QueryBounds bounds =
        QueryBounds.read(request.parameter("fromTime"), request.parameter("toTime"), zone, now);
    return new Lookup(
        QueryTarget.find(
            catalog, request.parameter("key"), request.parameter("counter"), dimensions),
        bounds);
  }

  static Lookup ofJson(JsonNode json, Catalog catalog, Instant now) {
    JsonMembers members = new JsonMembers("query", "", json, FIELDS);
    ZoneId zone = QueryBounds.zone(members.text("zone", MAX_CHARS));
    QueryBounds bounds =
        QueryBounds.read(
            bound(json, members, "fromTime"), bound(json, members, "toTime"), zone, now);
    String key = members.text("key", MAX_CHARS);
    String counter = members.text("counter", MAX_CHARS);
    return new Lookup(
        QueryTarget.find(catalog, key, counter, dimensions(json.path("dimensions"))), bounds);
  }

  private static @Nullable String bound(JsonNode json, JsonMembers members, String name) {
    JsonNode bound = json.path(name);
    if (bound.isContainerNode() || bound.isBoolean()) {
      throw new InvalidInput(name, "must be a string or a number");
    }
    return bound.isNumber() ? bound.asText() : members.text(name, MAX_CHARS);
  }

  private static Map<String, FieldValue> dimensions(JsonNode json) {
    if (json.isMissingNode() || json.isNull()) {
      return Map.of();
    }
    if (!json.isObject()) {
      throw new InvalidInput("dimensions", "must be a JSON object");
    }
    Map<String, FieldValue> dimensions = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> member : json.properties()) {
      FieldValue value = FieldValue.of(member.getValue());
      if (value != null) {
        dimensions.put(member.getKey(), value);
      }
    }
    return dimensions;
  }
}
