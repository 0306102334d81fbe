package dev.tally.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.it.security.Altered;
import dev.tally.json.Json;
import dev.tally.settings.Settings;
import dev.tally.stack.Home;
import dev.tally.stack.HttpServer;
import dev.tally.stack.Loopback;
import dev.tally.stack.ServerProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;

/** {@code tally serve} as a process. */
final class Service implements AutoCloseable {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Settings settings;
  private final ServerProcess child;

  /** Starts the service and does not wait for it. */
  Service(Path folder, Settings settings, Path file) throws IOException, InterruptedException {
    this.settings = settings;
    var server = new HttpServer(Home.current(), folder, settings.http().port(), file);
    child = new Altered(server, command -> {}).start();
  }

  void awaitReady() throws InterruptedException {
    child.awaitReady();
  }

  /** Defines a sum of {@code v} by {@code k}, and returns once both jobs have applied it. */
  void defineSum(String name) {
    String counter =
        """
        {"name": "%1$s", "template": "%1$s:{k}", "eventType": "%1$s",
         "aggregation": "sum", "valueField": "v"}
        """
            .formatted(name);
    // A cold service on a busy machine can miss its short wait for MySQL, before or after the
    // write.
    int status =
        Steps.await("MySQL to answer")
            .until(() -> send(posting("/v1/counters", counter)).statusCode(), code -> code != 503);
    assertThat(status).isIn(201, 202, 409);
    Steps.await(name + " to be active")
        .until(
            () -> Json.MAPPER.readTree(send(request("/v1/counters/" + name)).body()),
            found -> found.path("status").asText().equals("active"));
  }

  /** Asks once, and expects 200. */
  JsonNode get(String path) throws IOException, InterruptedException {
    return ok(send(request(path)));
  }

  JsonNode post(String path, String json) throws IOException, InterruptedException {
    return ok(send(posting(path, json)));
  }

  private HttpRequest.Builder posting(String path, String json) {
    return request(path)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(json));
  }

  private HttpRequest.Builder request(String path) {
    URI uri = URI.create("http://" + Loopback.HOST + ":" + settings.http().port() + path);
    var request =
        HttpRequest.newBuilder(uri)
            .timeout(Duration.ofMinutes(1))
            .header("Cache-Control", "no-cache");
    settings.auth().tokens().stream()
        .findFirst()
        .ifPresent(token -> request.header("Authorization", "Bearer " + token.token().reveal()));
    return request;
  }

  private HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static JsonNode ok(HttpResponse<String> response) throws IOException {
    assertThat(response.statusCode()).as("the status of %s", response.body()).isEqualTo(200);
    return Json.MAPPER.readTree(response.body());
  }

  @Override
  public void close() {
    child.close();
  }
}
