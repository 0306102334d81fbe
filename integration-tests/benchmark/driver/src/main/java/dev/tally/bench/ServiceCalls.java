package dev.tally.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import dev.tally.stack.Loopback;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/**
 * Single requests to a service on loopback. Each blocks, and throws at any other status than the
 * one expected.
 */
final class ServiceCalls {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final long POLL_MILLIS = 50;

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final int port;

  ServiceCalls(int port) {
    this.port = port;
  }

  JsonNode get(String target) throws IOException, InterruptedException {
    return json(send(request(target), 200));
  }

  /** The body is JSON that is written with single quotes. */
  JsonNode post(String target, String body, int status) throws IOException, InterruptedException {
    return json(
        send(
            request(target)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"'))),
            status));
  }

  /** The lines of an answer as they come. The caller closes it. */
  BufferedReader stream(String target) throws IOException, InterruptedException {
    return new BufferedReader(new InputStreamReader(send(request(target), 200), UTF_8));
  }

  /** Asks until a member of the answer has this value, and returns that answer. */
  JsonNode await(String target, String member, String value)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    JsonNode answer = get(target);
    while (!answer.path(member).asText().equals(value)) {
      if (System.nanoTime() - began > PATIENCE.toNanos()) {
        throw new IllegalStateException(
            "After %d minutes, %s still says %s".formatted(PATIENCE.toMinutes(), target, answer));
      }
      Thread.sleep(POLL_MILLIS);
      answer = get(target);
    }
    return answer;
  }

  private HttpRequest.Builder request(String target) {
    return HttpRequest.newBuilder(URI.create("http://" + Loopback.HOST + ":" + port + target))
        .timeout(PATIENCE);
  }

  private InputStream send(HttpRequest.Builder request, int status)
      throws IOException, InterruptedException {
    HttpResponse<InputStream> response =
        client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    if (response.statusCode() != status) {
      try (InputStream body = response.body()) {
        throw new IllegalStateException(
            "The service answered %s with %d, not %d: %s"
                .formatted(
                    response.uri(),
                    response.statusCode(),
                    status,
                    new String(body.readAllBytes(), UTF_8)));
      }
    }
    return response.body();
  }

  private static JsonNode json(InputStream body) throws IOException {
    try (body) {
      return Json.MAPPER.readTree(body.readAllBytes());
    }
  }
}
