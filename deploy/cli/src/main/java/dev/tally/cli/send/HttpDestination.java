package dev.tally.cli.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.cli.client.ServiceClient;
import dev.tally.files.send.Destination;
import java.io.IOException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The service, by its routes. */
record HttpDestination(ServiceClient client) implements Destination {
  @Override
  public JsonNode fields() throws IOException, InterruptedException {
    return call("/v1/events/fields", null);
  }

  @Override
  public JsonNode take(byte[] events, @Nullable String counter, boolean dryRun)
      throws IOException, InterruptedException {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    if (dryRun) {
      query.add("dryRun=true");
    }
    if (counter != null) {
      query.add("counter=" + ServiceClient.escape(counter));
    }
    return call("/v1/events" + query, events);
  }

  @Override
  public JsonNode awaitCounted() throws IOException, InterruptedException {
    return call("/v1/events?wait=true", NO_EVENTS.getBytes(UTF_8));
  }

  @Override
  public JsonNode rejects(@Nullable String code, int limit)
      throws IOException, InterruptedException {
    return call(
        "/v1/rejected?" + (code == null ? "" : "code=" + code + "&") + "limit=" + limit, null);
  }

  private JsonNode call(String path, byte @Nullable [] events)
      throws IOException, InterruptedException {
    try {
      return events == null
          ? client.get(path)
          : client.call("POST", path, "application/x-ndjson", events);
    } catch (ServiceClient.NotDone e) {
      throw new NotTaken(String.valueOf(e.getMessage()), e.isTemporary());
    }
  }
}
