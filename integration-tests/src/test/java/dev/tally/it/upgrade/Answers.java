package dev.tally.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.it.Stack;
import dev.tally.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The bodies that a service gave, or must give, by the path of each request. */
record Answers(Map<String, JsonNode> byPath) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Answers() {
    this(new LinkedHashMap<>());
  }

  static Answers ask(String service, Collection<String> paths)
      throws IOException, InterruptedException {
    Answers answers = new Answers();
    for (String path : paths) {
      var request = HttpRequest.newBuilder(URI.create(service + path));
      answers.byPath.put(path, send(request.header("Cache-Control", "no-cache")));
    }
    return answers;
  }

  /** Asks again while the service says to, as it may just after its start. */
  static JsonNode send(HttpRequest.Builder request) throws IOException {
    HttpRequest built = request.timeout(Duration.ofMinutes(1)).build();
    HttpResponse<String> response =
        Stack.await("an answer to " + built)
            .until(
                () -> HTTP.send(built, HttpResponse.BodyHandlers.ofString()),
                answer -> answer.statusCode() != 503);
    assertThat(response.statusCode()).as("%s: %s", built, response.body()).isBetween(200, 299);
    return Json.MAPPER.readTree(response.body());
  }

  /** Adds an empty answer for the caller to fill. */
  ObjectNode put(String path) {
    ObjectNode answer = Json.MAPPER.createObjectNode();
    byPath.put(path, answer);
    return answer;
  }

  /** An object may have more members than here, since later releases add some. A list may not. */
  void assertGivenBy(String service) throws IOException, InterruptedException {
    assertThat(byPath).isNotEmpty();
    List<String> differences = new ArrayList<>();
    ask(service, byPath.keySet())
        .byPath
        .forEach((path, given) -> compare(path + " ", byPath.get(path), given, differences));
    assertThat(differences).as("The answers that differ").isEmpty();
  }

  private static void compare(String at, JsonNode wanted, JsonNode given, List<String> found) {
    if (wanted.isObject() && given.isObject()) {
      for (Map.Entry<String, JsonNode> member : wanted.properties()) {
        compare(at + "/" + member.getKey(), member.getValue(), given.path(member.getKey()), found);
      }
    } else if (wanted.isArray() && given.isArray() && wanted.size() == given.size()) {
      for (int i = 0; i < wanted.size(); i++) {
        compare(at + "/" + i, wanted.get(i), given.get(i), found);
      }
    } else if ((wanted.isNumber() && given.isNumber())
        ? wanted.decimalValue().compareTo(given.decimalValue()) != 0
        : !wanted.equals(given)) {
      found.add("%n%s is %s and must be %s".formatted(at, given, wanted));
    }
  }
}
