package dev.tally.service.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A response.
 *
 * @param rest what follows the body, or null if that is all
 */
@SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
public record Reply(int status, Map<String, String> headers, byte[] body, @Nullable Rest rest) {
  /** The part of a long answer that is made only as its client reads. */
  public interface Rest {
    /** The next piece, or an empty one at the end. It is not called again before it completes. */
    CompletableFuture<byte[]> next();

    /** Roughly the heap that it holds while it waits for the client. */
    long heldBytes();
  }

  /** Writes one JSON value. */
  public interface JsonWriting {
    void writeTo(JsonGenerator out) throws IOException;
  }

  private static final Map<String, String> JSON = Map.of("Content-Type", "application/json");

  public Reply(int status, Map<String, String> headers, byte[] body) {
    this(status, headers, body, null);
  }

  /** For an answer whose tree would cost more than its content. */
  public static Reply json(int usualBytes, JsonWriting writing) {
    ByteArrayOutputStream body = new ByteArrayOutputStream(usualBytes);
    try (JsonGenerator out = Json.MAPPER.createGenerator(body)) {
      writing.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return json(body.toByteArray());
  }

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
    return new Reply(status, more, body, rest);
  }

  public Reply followedBy(Rest more) {
    return new Reply(status, headers, body, more);
  }
}
