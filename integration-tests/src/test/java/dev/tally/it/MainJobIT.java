package dev.tally.it;

import static dev.tally.it.Stack.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The README's first command, and the pipeline from end to end on the stack that it starts. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag(Stack.TAG)
@Order(1)
class MainJobIT {
  private static final Pattern CURL = Pattern.compile("curl 'http://127.0.0.1:\\d+(/[^']+)'");
  private static final Stack tally = Stack.sharedAsItIs();

  @BeforeAll
  static void startTheDemo() throws IOException {
    tally.start("--demo");
  }

  @Test
  void theDemoPrintsAnAnswerAndACurlWhoseValueGrows() throws Exception {
    String query = demoQuery();
    assertThat(tally.output())
        .containsPattern("rain_drops:city:111222 in the last 7 days: [1-9]\\d{5,}")
        .contains(tally.endpoints().path("flink").asText());
    BigDecimal first = value(query);
    await("live events").until(() -> value(query).compareTo(first) > 0);
  }

  @Test
  void aCardOfTheDemoTripsAnAlertWhereTheConsoleSays() throws Exception {
    demoQuery();
    awaitAlertSince(Instant.EPOCH);

    assertThat(tally.output()).contains("tally alerts --follow --url http://127.0.0.1:");
    assertThat(tally.cli("alerts").out())
        .containsPattern("card_swipes +burst +card_swipes:\\d{4} +5 +[56]");
  }

  @Test
  void aRangeIsSummedAcrossGrains() throws Exception {
    String name = tally.defineSum();
    Map<String, String> values =
        Map.of(
            "24T21:59:59", "1000",
            "24T22:01:00", "0.10",
            "24T23:30:00", "0.20",
            "25T12:00:00", "4",
            "27T01:14:59", "30",
            "27T01:15:00", "2000");
    List<String> events = new ArrayList<>();
    values.forEach(
        (time, value) ->
            events.add(
                """
                {"type": "%s", "time": "2024-09-%sZ", "data": {"k": "a", "v": %s}}"""
                    .formatted(name, time, value)));
    tally.publish(events);
    tally.drain();

    String range = "&fromTime=2024-09-24T22:03:50Z&toTime=2024-09-27T01:20:00Z";
    assertThat(value("/v1/count?key=" + name + ":a" + range)).isEqualByComparingTo("34.3");
    assertThat(tally.cli("query", name + ":a")).isEqualTo(new Launcher.Result(0, "3034.3\n", ""));
  }

  @Test
  void plainSqlReachesTheRunningJob() throws Exception {
    String name = Servers.uniqueName("sql");
    List<String> event = List.of("{\"type\": \"" + name + "\", \"city\": \"東京\"}");
    tally.sql(
        "INSERT INTO counters (name, template, event_type) VALUES (?, ?, ?)",
        name,
        name + ":{city}",
        name);
    tally.awaitStatus(name, "active");
    tally.publish(event);
    tally.drain();
    tally.sql("UPDATE counters SET paused = TRUE WHERE name = ?", name);
    tally.awaitStatus(name, "paused");
    tally.publish(event);
    tally.drain();
    assertThat(tally.count(name + ":東京")).isEqualByComparingTo("1");
  }

  @Test
  void aTableThatIsTruncatedAndReloadedLosesNothing() throws Exception {
    demoQuery(); // By then the demo has made its counters, so the dump has them all.
    String name = tally.defineSum();
    String event = "{\"type\": \"" + name + "\", \"k\": \"a\", \"v\": %s}";
    tally.publish(List.of(event.formatted(100)));
    tally.drain();
    tally.sql("CREATE TABLE dump AS SELECT * FROM counters");

    tally.sql("TRUNCATE counters");
    await("the delete").until(() -> tally.get("/v1/count?key=" + name + ":a").status() == 404);
    // A later delete's purge shows that the service has had its chance to purge this one.
    purgeANewCounter();
    tally.publish(List.of(event.formatted(20)));
    tally.drain();
    assertThat(tally.cli("counter", "list", "--deleted").out()).contains(name);
    tally.sql("INSERT INTO counters SELECT * FROM dump");
    tally.sql("DROP TABLE dump");

    tally.awaitStatus(name, "active");
    tally.publish(List.of(event.formatted(3)));
    tally.drain();
    assertThat(tally.count(name + ":a")).isEqualByComparingTo("123");
  }

  private static void purgeANewCounter() throws Exception {
    String name = tally.defineSum();
    tally.publish(List.of("{\"type\": \"" + name + "\", \"k\": \"a\", \"v\": 1}"));
    tally.drain();
    String purged =
        "Purged the deleted counter with id " + tally.get("/v1/counters/" + name).ok().path("id");
    tally.http("DELETE", "/v1/counters/" + name, "").ok();
    await("the purge")
        .until(() -> Files.readString(tally.data().resolve("logs/http.log")).contains(purged));
  }

  /** An open page of the portal searches every few seconds, each time with a new consumer. */
  @Test
  void aSearchOfKafkaLeavesNothingInTheLog() throws Exception {
    Path log = tally.data().resolve("logs/http.log");
    int before = Files.readString(log).length();
    for (String search : List.of("/v1/rejected", "/v1/alerts", "/v1/event-types")) {
      tally.get(search).ok();
    }

    assertThat(Files.readString(log).substring(before))
        .doesNotContain("no longer assigned", "AppInfoParser", "Metrics reporters closed");
  }

  @Test
  void flinkRunsBothJobsAndTakesNoUploads() throws Exception {
    assertThat(tally.flink("/jobs").findValuesAsText("status"))
        .containsExactly("RUNNING", "RUNNING");
    assertThat(tally.flink("/config").at("/features/web-submit").asText()).isEqualTo("false");
  }

  @Test
  void thePasswordIsOnNoCommandLineOrPageOrLog() throws Exception {
    String password = tally.endpoints().at("/mysql/password").asText();
    List<String> texts = new ArrayList<>(List.of(tally.output()));
    tally.processes().forEach(process -> process.info().commandLine().ifPresent(texts::add));
    texts.add(tally.flink("/jobmanager/config").toString());
    for (JsonNode job : tally.flink("/jobs").findValues("id")) {
      for (String page : List.of("", "/config", "/jobmanager/config")) {
        texts.add(tally.flink("/jobs/" + job.asText() + page).toString());
      }
    }
    try (var logs = Files.list(tally.data().resolve("logs"))) {
      for (Path log : logs.toList()) {
        texts.add(Files.readString(log));
      }
    }
    assertThat(texts.stream().filter(text -> text.contains(password)).count()).isZero();
    assertThat(Files.getPosixFilePermissions(tally.endpointsFile()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void everyListeningSocketIsOnLoopback() throws IOException {
    assertThat(ListeningSockets.of(tally.processes()))
        .hasSizeGreaterThanOrEqualTo(5)
        .allMatch(address -> address.isLoopbackAddress());
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aSecondDemoAddsOnlyTheTimeSince() throws Exception {
    demoQuery();
    long yesterday = Instant.now().getEpochSecond() - 86_400;
    String history = "/v1/count?key=rain_drops:city:111222&toTime=" + yesterday;
    BigDecimal before = value(history);

    tally.start("--demo");
    Instant restarted = Instant.now();
    demoQuery();

    assertThat(value(history)).isPositive().isEqualByComparingTo(before);
    assertThat(tally.output()).containsPattern("Published \\d{1,2} events of history");
    awaitAlertSince(restarted);
  }

  private static void awaitAlertSince(Instant moment) {
    await("an alert of the demo")
        .until(
            () -> tally.get("/v1/alerts?counter=card_swipes").body().at("/alerts/0/time"),
            time -> time.isTextual() && Instant.parse(time.asText()).isAfter(moment));
  }

  /** The path of the {@code curl} line, once the demo has printed it. */
  private static String demoQuery() {
    Matcher curl =
        await("the demo's first answer").until(() -> CURL.matcher(tally.output()), Matcher::find);
    return curl.group(1);
  }

  private static BigDecimal value(String query) throws IOException, InterruptedException {
    return tally.get(query).ok().path("value").decimalValue();
  }
}
