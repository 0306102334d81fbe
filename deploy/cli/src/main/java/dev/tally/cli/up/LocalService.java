package dev.tally.cli.up;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import dev.tally.settings.Settings;
import dev.tally.stack.StackException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/** The stack's own HTTP service, as {@code up} sees it while the service may be starting. */
final class LocalService {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final Settings settings;

  LocalService(Settings settings) {
    this.settings = settings;
  }

  String url() {
    return "http://" + settings.http().host() + ":" + settings.http().port();
  }

  /** Empty unless the answer is 200. */
  Optional<JsonNode> get(String path) throws InterruptedException {
    try {
      HttpResponse<String> response = send(request(path));
      return response.statusCode() == 200
          ? Optional.of(Json.MAPPER.readTree(response.body()))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  JsonNode await(String path, Predicate<JsonNode> wanted) throws InterruptedException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < PATIENCE.toNanos()) {
      Optional<JsonNode> answer = get(path).filter(wanted);
      if (answer.isPresent()) {
        return answer.get();
      }
      Thread.sleep(200);
    }
    throw new StackException(
        "Gave up after " + PATIENCE.toMinutes() + " minutes of waiting on " + url() + path + ".");
  }

  void post(String path, JsonNode body) throws IOException, InterruptedException {
    HttpResponse<String> response =
        send(
            request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString())));
    if (response.statusCode() / 100 != 2) {
      throw new StackException(Json.MAPPER.readTree(response.body()).path("detail").asText());
    }
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url() + path)).timeout(Duration.ofSeconds(30));
    settings.auth().tokens().stream()
        .filter(token -> token.role() == Settings.Role.ADMIN)
        .findFirst()
        .ifPresent(token -> request.header("Authorization", "Bearer " + token.token().reveal()));
    return request;
  }

  private HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
