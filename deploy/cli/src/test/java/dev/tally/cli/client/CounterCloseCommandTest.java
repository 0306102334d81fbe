package dev.tally.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.cli.client.ScriptedService.Printed;
import dev.tally.cli.client.ScriptedService.Received;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CounterCloseCommandTest {
  @AutoClose private final ScriptedService service = new ScriptedService();

  CounterCloseCommandTest() throws IOException {}

  private static final String LIST = "200 {'counters': [{'name': 'a'}, {'name': 'b'}]}";
  private static final String APRIL = "{'closedBefore': 1743465600}";

  @Test
  void itAsksAgainForTheSameSecondUntilFinalAndSaysWhyItWaits() {
    String stalled = "200 {'state': 'stalled', 'reason': 'Kafka is away.'}";
    service.answerInTurn(
        LIST, "202 " + APRIL, stalled, "202 " + APRIL, stalled, "200 " + APRIL, "200 " + APRIL);
    assertThat(service.run("counter", "close", "a", "b", "a", "--before=this-month", "--reopen"))
        .isEqualTo(
            new Printed(
                0,
                """
                a is closed and final before 2025-04-01T00:00:00Z.
                b is closed and final before 2025-04-01T00:00:00Z.
                """,
                "Waiting for the closed time of a to be final. The job is stalled: Kafka is away.\n"));
    assertThat(service.received())
        .filteredOn(request -> request.target().endsWith("/close"))
        .extracting(Received::body)
        .containsExactly(
            "{\"before\":\"this-month\",\"reopen\":true}",
            "{\"before\":1743465600}",
            "{\"before\":1743465600}",
            "{\"before\":1743465600,\"reopen\":true}");
  }

  @Test
  void oneWrongNameClosesNothing() {
    service.answerInTurn(LIST);
    assertThat(service.run("counter", "close", "a", "c", "--before=2025-04-01"))
        .isEqualTo(new Printed(1, "", "tally: There is no counter \"c\". Nothing was closed.\n"));
    assertThat(service.received()).hasSize(1);
  }

  @Test
  void aRefusalNamesItsCounterAndThoseThatAreLeft() {
    service.answerInTurn(LIST, "409 {'detail': 'It is backfilling.'}");
    assertThat(service.run("counter", "close", "a", "b", "--before=2025-04-01"))
        .isEqualTo(new Printed(1, "", "tally: a: It is backfilling. Not closed: b.\n"));
  }

  @Test
  void aFailureWhileItWaitsDoesNotClaimThatItIsFinal() {
    service.answerInTurn(
        LIST, "202 " + APRIL, "200 {'state': 'running', 'lag': 7}", "503 {'detail': 'Away.'}");
    Printed printed = service.run("counter", "close", "a", "--before=2025-04-01");
    assertThat(printed.status()).isEqualTo(1);
    assertThat(printed.out()).isEmpty();
    assertThat(printed.err()).contains("its lag is 7", "may not be final yet", "safe to run");
  }

  @Test
  void listShowAndHistoryGiveTheClosingAsATime() {
    String counter = "{'name': 'a', 'itemized': true, 'late': 'carry', 'closedBefore': 1743465600}";
    service.answerInTurn(
        "200 {'counters': [" + counter + "]}",
        "200 " + counter,
        "200 {'changes': [{'from': {'closedBefore': null}, 'to': " + APRIL + "}]}");
    assertThat(service.run("counter", "list").out())
        .contains(
            "TEMPLATE  ITEMIZED  LATE   CLOSED BEFORE", "true      carry  2025-04-01T00:00:00Z");
    assertThat(service.run("counter", "show", "a").out())
        .contains("closedBefore  2025-04-01T00:00:00Z");
    assertThat(service.run("counter", "history").out())
        .contains("closedBefore: - -> 2025-04-01T00:00:00Z");
  }

  @Test
  void applyNeitherShowsNorSendsAClosing(@TempDir Path folder) throws IOException {
    String list = "200 {'counters': [{'name': 'a', 'template': 'a', 'closedBefore': 1743465600}]}";
    service.answerInTurn(list, list, "200 {'name': 'a', 'status': 'active'}");
    Path file =
        Files.writeString(folder.resolve("a.yaml"), "{name: a, template: a, closedBefore: 900}");
    assertThat(service.run("counter", "apply", file.toString()).out()).contains("1 unchanged");
    Files.writeString(file, "{name: a, template: a, closedBefore: 900, late: carry}");
    assertThat(service.run("counter", "apply", file.toString()).out())
        .contains("late: \"reject\" -> \"carry\"")
        .doesNotContain("closedBefore");
    assertThat(service.received().get(2).body()).contains("carry").doesNotContain("closedBefore");
  }
}
