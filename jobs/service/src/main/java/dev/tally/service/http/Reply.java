package dev.tally.service.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.util.HashMap;
import java.util.Map;

/** A whole response. */
@SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
public record Reply(int status, Map<String, String> headers, byte[] body) {
  private static final Map<String, String> JSON = Map.of("Content-Type", "application/json");

  public static Reply json(JsonNode body) {
    return json(200, body);
  }

  public static Reply json(int status, JsonNode body) {
    return new Reply(status, JSON, Json.bytes(body));
  }

  /** For JSON that is already written, in UTF-8. */
  public static Reply json(byte[] body) {
    return new Reply(200, JSON, body);
  }

  public static Reply of(int status, String contentType, byte[] body) {
    return new Reply(status, Map.of("Content-Type", contentType), body);
  }

  public static Reply noContent() {
    return new Reply(204, Map.of(), new byte[0]);
  }

  public Reply withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Reply(status, more, body);
  }
}
