package dev.tally.it.producers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.it.Launcher;
import dev.tally.it.Stack;
import dev.tally.json.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The portal's route and {@code tally send} say the same of the same files. */
@Tag(Stack.TAG)
class FileRouteIT {
  private static final String ROWS =
      """
      Ref;Day;K;V;tallyaction
      a;14.03.2025;x;1.200,50;
      a;14.03.2025;x;1.200,50;
      a;14.03.2025;x;7,00;
      b;15.03.2025;x;n/a;
      c;soon;x;1,00;
      ;16.03.2025;x;0,25;
      never sent;;;;void
      """;
  private static final List<String> OPTIONS =
      List.of(
          "timeField=day",
          "idField=ref",
          "zone=Europe/Berlin",
          "skipBroken=true",
          "firstWins=true");

  private static Stack stack;
  private static String name;
  private static Path file;

  @BeforeAll
  static void define(@TempDir Path folder) throws Exception {
    stack = Stack.shared();
    name = stack.defineItemizedSum();
    file = Files.writeString(folder.resolve("rows.csv"), ROWS);
  }

  @Test
  void aCheckIsADryRun() throws Exception {
    ObjectNode printed = (ObjectNode) Json.MAPPER.readTree(command(OPTIONS, "--dry-run").out());
    JsonNode checked = route("check", OPTIONS);

    assertThat(checked.path("notes").valueStream().map(FileRouteIT::withFlags))
        .isNotEmpty()
        .isEqualTo(printed.remove("notes").valueStream().map(JsonNode::asText).toList());
    assertThat(checked.path("firstEvents").valueStream().map(JsonNode::asText))
        .isEqualTo(printed.remove("firstEvents").valueStream().map(JsonNode::toString).toList());
    assertHasAll(checked, printed.without(List.of("dryRun", "sent")));
    assertThat(checked.at("/counters/0/total").decimalValue()).isEqualByComparingTo("1200.75");
  }

  @Test
  void aRefusalHasTheSameWords() throws Exception {
    List<String> options = OPTIONS.subList(0, 4);

    assertThat(command(options).err())
        .isEqualTo(
            "tally: "
                + withFlags(route("send", options).path("message"))
                + "\nNothing was sent.\n");
  }

  @Test
  void aSendReportsTheSameWithTheJobsRejects() throws Exception {
    JsonNode sent = route("send", OPTIONS);

    assertThat(stack.count(name + ":x")).isEqualByComparingTo("1200.75");
    assertThat(sent.path("reasons").findValuesAsText("code"))
        .containsExactly("bad_field", "unknown_event");
    assertHasAll(sent, Json.MAPPER.readTree(command(OPTIONS, "--wait", "--source=again").out()));
  }

  private static void assertHasAll(JsonNode outcome, JsonNode printed) {
    assertThat(printed).isNotEmpty();
    printed.forEachEntry(
        (member, value) -> assertThat(outcome.get(member)).as(member).isEqualTo(value));
  }

  private static Launcher.Result command(List<String> options, String... more) throws Exception {
    List<String> words =
        new ArrayList<>(List.of("send", file.toString(), "--json", "--type=" + name));
    for (String option : options) {
      String[] parts = option.split("=", -1);
      words.add(flag(parts[0]) + (parts[1].equals("true") ? "" : "=" + parts[1]));
    }
    words.addAll(List.of(more));
    return stack.cli(words.toArray(String[]::new));
  }

  private static JsonNode route(String mode, List<String> options) throws Exception {
    String url =
        "%s/portal/files?mode=%s&type=%s&name=%s&%s"
            .formatted(
                stack.endpoints().required("http").asText(),
                mode,
                name,
                URLEncoder.encode(file.toString(), StandardCharsets.UTF_8),
                String.join("&", options));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .POST(HttpRequest.BodyPublishers.ofFile(file))
            .build();
    List<String> lines =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .build()
            .send(request, HttpResponse.BodyHandlers.ofLines())
            .body()
            .toList();
    return Json.MAPPER.readTree(lines.get(lines.size() - 1));
  }

  private static String withFlags(JsonNode pieces) {
    return pieces
        .valueStream()
        .map(
            piece ->
                piece.isTextual()
                    ? piece.asText()
                    : (flag(piece.path("option").asText())
                            + " "
                            + piece.path("value").asText()
                            + piece.path("example").asText())
                        .strip())
        .collect(Collectors.joining());
  }

  private static String flag(String option) {
    return "--" + option.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
  }
}
