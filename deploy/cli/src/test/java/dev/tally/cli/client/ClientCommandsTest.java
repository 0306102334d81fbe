package dev.tally.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.cli.TallyCommand;
import dev.tally.json.Json;
import dev.tally.service.http.Api;
import dev.tally.service.http.HttpService;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The commands against the real HTTP server, with routes that record requests and give set answers.
 */
class ClientCommandsTest {
  private static final List<String> REQUESTS = Collections.synchronizedList(new ArrayList<>());
  private static volatile Supplier<Reply> answer;
  private static HttpService service;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @BeforeAll
  static void serve() {
    Api api =
        () ->
            List.of(
                Route.post("/v1/count", Role.READ, noting("count")),
                Route.get("/v1/series", Role.READ, noting("series"))
                    .withParameters("key", "step", "zone"),
                Route.get("/v1/history", Role.ADMIN, noting("history"))
                    .withParameters("counter", "limit"),
                Route.get("/v1/status", Role.READ, noting("status")),
                Route.get("/v1/rejected", Role.READ, noting("rejected"))
                    .withParameters("counter", "code", "limit"),
                Route.get("/v1/counters", Role.READ, noting("list")),
                Route.post("/v1/counters", Role.ADMIN, noting("create")),
                Route.patch("/v1/counters/{name}", Role.ADMIN, noting("edit")),
                Route.delete(
                        "/v1/counters/{name}",
                        Role.ADMIN,
                        request -> noting("delete " + request.path("name")).answer(request))
                    .withParameters("keep"),
                Route.get("/v1/deleted", Role.READ, noting("deleted")),
                Route.post(
                    "/v1/deleted/{id}/restore",
                    Role.ADMIN,
                    request -> noting("restore " + request.path("id")).answer(request)));
    service =
        HttpService.start(
            Settings.DEFAULTS.with("http.port", 0).http(), Settings.DEFAULTS.auth(), List.of(api));
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @BeforeEach
  void forget() {
    REQUESTS.clear();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.5", "1000", "0.00000001", "18446744073709551614.000000001", "null"})
  void queryPrintsTheValueAloneWithAllItsDigits(String value) {
    answerWith("{\"value\": " + value + "}");
    assertThat(run("query", "rides:東京", "--from", "now-1h")).isZero();
    assertThat(out.toString().lines()).containsExactly(value);
    assertThat(REQUESTS).singleElement().asString().contains("\"rides:東京\"", "\"now-1h\"");
  }

  @Test
  void aSeriesIsATableOnTheLocalClockWithBarsOnEitherSideOfZero() {
    answerWith(
        """
        {"step": "1h", "zone": "Europe/Oslo", "points": [{"time": 1761436800, "value": 30},
         {"time": 1761440400, "value": -10}, {"time": 1761444000, "value": null},
         {"time": 1761447600, "value": 0.01}]}""");
    assertThat(run("query", "a:b&c%3A+", "--step", "1h", "--zone", "Europe/Oslo")).isZero();
    assertThat(REQUESTS).singleElement().asString().contains("key=[a:b&c%3A+]", "step=[1h]");
    assertThat(out.toString().lines())
        .containsExactly(
            "TIME                    VALUE",
            "2025-10-26 02:00+02:00   30               " + "█".repeat(30),
            "2025-10-26 02:00+01:00  -10     " + "█".repeat(10),
            "2025-10-26 03:00+01:00    -",
            "2025-10-26 04:00+01:00    0.01            █");
  }

  @Test
  void aCounterIsKeptListedAndRestoredByName() {
    answerWith(
        """
        {"counters": [{"id": 3, "name": "a", "purgeAt": 86400}, {"id": 5, "name": "a"},
         {"id": 8, "name": "b"}]}""");

    assertThat(run("counter", "delete", "a", "--keep")).isZero();
    assertThat(run("counter", "list", "--deleted")).isZero();
    assertThat(out.toString()).contains("NAME  ID  PURGE AT", "a     3   1970-01-02T00:00:00Z");
    assertThat(run("counter", "restore", "a")).isZero();
    assertThat(run("counter", "restore", "a", "--id", "3")).isZero();
    assertThat(run("counter", "restore", "a", "--id", "8")).isEqualTo(1);

    assertThat(err.toString()).contains("No deleted counter", "with the id 8");
    assertThat(REQUESTS)
        .filteredOn(request -> !request.startsWith("deleted"))
        .containsExactly("delete a {keep=[true]} ", "restore 5 {} ", "restore 3 {} ");
  }

  @Test
  void applyWritesOnlyWhatDiffersAndNothingInADryRunOrFromABadFile(@TempDir Path folder)
      throws IOException {
    answerWith(
        """
        {"counters": [{"name": "a", "template": "a"}, {"name": "b", "template": "b"}]}""");
    String yaml = "[{name: a, template: a}, {name: b, template: b, paused: true}, %s]";
    Path good = Files.writeString(folder.resolve("good"), yaml.formatted("{name: c, template: c}"));
    Path bad = Files.writeString(folder.resolve("bad"), yaml.formatted("{name: c}"));
    assertThat(run("counter", "apply", good.toString(), "--dry-run")).isZero();
    assertThat(out.toString()).contains("1 to create, 1 to edit, 1 unchanged.");
    assertThat(run("counter", "apply", bad.toString())).isEqualTo(1);
    assertThat(err.toString()).contains("Nothing was changed", "template: is required");
    assertThat(REQUESTS).containsOnly("list {} ");
    REQUESTS.clear();
    assertThat(run("counter", "apply", good.toString())).isZero();
    assertThat(REQUESTS)
        .map(request -> request.split(",", 2)[0])
        .containsExactlyInAnyOrder(
            "list {} ", "edit {} {\"name\":\"b\"", "create {} {\"name\":\"c\"");
  }

  @Test
  void aBackfillShowsItsProgress() {
    answerWith(
        """
        {"name": "a", "status": "backfilling",
         "backfillProgress": {"remaining": 1, "total": 1000}}""");
    assertThat(run("counter", "resume", "a")).isZero();
    assertThat(out.toString().lines()).containsExactly("a is backfilling (99%).");
  }

  @Test
  void theHistorySaysWhoChangedWhatAndWhen() {
    answerWith(
        """
        {"changes": [{"time": 60, "counter": "a", "action": "edited", "via": "api", "by": "deploy",
                      "from": {"paused": false}, "to": {"paused": true}}]}""");
    assertThat(run("counter", "history")).isZero();
    assertThat(out.toString().lines())
        .containsExactly(
            "1970-01-01T00:01:00Z  a edited by deploy (api)", "    paused: false -> true");
  }

  @Test
  void aRefusalIsOneLineAndStatusOne() {
    answer =
        () -> {
          throw new Problem(Problem.Code.UNKNOWN_COUNTER, "No such counter.");
        };
    assertThat(run("query", "nope")).isEqualTo(1);
    assertThat(err.toString().lines()).containsExactly("tally: No such counter.");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void anAnswerFromAnotherServiceIsNoValue() {
    answer = () -> Reply.of(200, "text/html", "<html>".getBytes(UTF_8));
    assertThat(run("query", "rides")).isEqualTo(1);
    assertThat(err.toString()).contains("not as Tally does");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "query",
        "counter",
        "counter create rides",
        "counter show",
        "rejected --limit many",
        "status --url ftp://127.0.0.1",
        "status --url http://me:secret@127.0.0.1"
      })
  void wrongUsageIsStatusTwo(String line) {
    assertThat(TallyCommand.run(new PrintWriter(out), new PrintWriter(err), line.split(" ", -1)))
        .isEqualTo(2);
    assertThat(err.toString()).startsWith("tally: ").doesNotContain("secret");
  }

  @Test
  void countersAreCreatedPausedAndDeleted() {
    answerWith("{\"name\": \"rides\", \"status\": \"active\"}");
    assertThat(run("counter", "create", "rides", "--template", "rides:{city}")).isZero();
    assertThat(run("counter", "pause", "rides")).isZero();
    answer = Reply::noContent;
    assertThat(run("counter", "delete", "a b/c?")).isZero();
    assertThat(REQUESTS.get(0)).startsWith("create").contains("\"template\":\"rides:{city}\"");
    assertThat(REQUESTS.subList(1, 3))
        .containsExactly("edit {} {\"paused\":true}", "delete a b/c? {} ");
    assertThat(out.toString()).startsWith("rides is active.");
  }

  @Test
  void theListIsATable() {
    answerWith(
        """
        {"counters": [{"name": "rides", "status": "active", "aggregation": "count",
                       "eventType": null, "template": "rides:{city}"}]}""");
    assertThat(run("counter", "list")).isZero();
    assertThat(out.toString().lines())
        .containsExactly(
            "NAME   STATUS  AGGREGATION  EVENT TYPE  TEMPLATE",
            "rides  active  count        -           rides:{city}");
  }

  @Test
  void statusShowsWhyTheJobStopped() {
    answerWith(
        "{\"state\": \"stopped\", \"reason\": \"Lost.\", \"lag\": 3, \"completeThrough\": 60}");
    assertThat(run("status")).isZero();
    assertThat(out.toString()).contains("stopped", "Lost.", "1970-01-01T00:01:00Z");
  }

  @Test
  void statusShowsEachWarning() {
    answerWith(
        """
        {"state": "running", "lag": 0, "completeThrough": 60,
         "warnings": [{"code": "a", "message": "One."}, {"code": "b", "message": "Two."}]}""");
    assertThat(run("status")).isZero();
    assertThat(out.toString().lines())
        .endsWith("warning           a: One.", "warning           b: Two.");
  }

  @Test
  void anEventCannotSteerTheTerminal() throws IOException {
    String event = "é" + (char) 0x1b + "[2J" + (char) 0x9b + (char) 0x202e + "\r";
    ObjectNode body = Json.MAPPER.createObjectNode();
    body.putArray("rejected").addObject().put("event", event);
    answer = () -> Reply.json(body);
    assertThat(run("rejected", "--code", "bad_time")).isZero();
    assertThat(out.toString()).contains("é\\u001b[2J\\u009b\\u202e\\u000d");
    assertThat(REQUESTS).containsExactly("rejected {counter=[], code=[bad_time], limit=[20]} ");

    out.getBuffer().setLength(0);
    assertThat(run("rejected", "--json")).isZero();
    assertThat(out.toString().strip()).matches("[ -~é]*");
    assertThat(Json.MAPPER.readTree(out.toString())).isEqualTo(body);
  }

  private static Route.Endpoint noting(String name) {
    return request -> {
      REQUESTS.add(name + " " + request.parameters() + " " + new String(request.body(), UTF_8));
      return completedFuture(answer.get());
    };
  }

  private static void answerWith(String json) {
    answer = () -> Reply.of(200, "application/json", json.getBytes(UTF_8));
  }

  private int run(String... words) {
    String[] args =
        Stream.concat(Arrays.stream(words), Stream.of("--url", "127.0.0.1:" + service.port() + "/"))
            .toArray(String[]::new);
    return TallyCommand.run(new PrintWriter(out), new PrintWriter(err), args);
  }
}
