package dev.tally.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;

/** JSON trees in which no number passes through a double. */
public final class Json {
  public static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  private Json() {}

  /** Parses a stored document, and refuses it if a later release wrote it. */
  public static JsonNode readStored(String what, String text, int newestFormat) {
    JsonNode stored;
    try {
      stored = MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(what + " is not JSON: " + e.getOriginalMessage(), e);
    }
    StoredFormat.check(what, stored.path("format").asInt(), newestFormat);
    return stored;
  }
}
