package dev.tally.cli.client;

import static dev.tally.cli.client.ScriptedService.begin;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.cli.client.ScriptedService.Printed;
import dev.tally.json.Json;
import java.io.IOException;
import java.io.StringWriter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code totals} asks and prints, and what it shares with {@code query}. */
class TotalsCommandTest {
  @AutoClose private final ScriptedService service = new ScriptedService();

  TotalsCommandTest() throws IOException {}

  @Test
  void everyOptionReachesTheService() {
    service.answerWith("{\"rows\": []}");
    String line =
        "totals fares --from this-month --to 2025-01-01T00:00+01:00 --zone Europe/Oslo --step 1d"
            + " --top 3 --group-by a,b --group-by c --where k=x=1&y --where k=東 --where a&b=1,2"
            + " -p 0.0000001";
    assertThat(service.run(line.split(" ", -1)))
        .isEqualTo(new Printed(0, "No data in this range.\n", ""));
    assertThat(service.received().get(0).target().split("[?&]", -1))
        .containsExactlyInAnyOrder(
            "/v1/totals",
            "counter=fares",
            "fromTime=this-month",
            "toTime=2025-01-01T00%3A00%2B01%3A00",
            "zone=Europe%2FOslo",
            "step=1d",
            "top=3",
            "groupBy=a%2Cb%2Cc",
            "dim.k=x%3D1%26y",
            "dim.k=%E6%9D%B1",
            "dim.a%26b=1%2C2",
            "p=0.0000001");
  }

  @Test
  void theTableHasLocalStepsAndSafeTextAndMarksEstimates() {
    service.answerWith(
        """
        {"fromTime": 1761429600, "toTime": 1761519600, "step": "1h", "zone": "Europe/Oslo",
         "notes": ["One.", "Two\\u001b."], "more": true, "rows": [
          {"dimensions": {"city": "a\\u001b[2J"}, "time": 1761436800, "value": 18446744073709551614.5},
          {"dimensions": {"city": "b"}, "time": 1761440400, "value": 0.00000001, "estimated": true}]}""");
    Printed printed = service.run("totals", "fares");
    assertThat(printed.out().lines())
        .containsExactly(
            "CITY        TIME                    VALUE",
            "a\\u001b[2J  2025-10-26 02:00+02:00  18446744073709551614.5",
            "b           2025-10-26 02:00+01:00                    ~0.00000001");
    assertThat(printed.err().lines())
        .containsExactly(
            "One.",
            "Two\\u001b.",
            "~ marks an estimate.",
            "There are more groups than --top shows.");
  }

  @Test
  void aTotalOfNothingIsADash() {
    service.answerWith("{\"rows\": [{\"dimensions\": {}, \"value\": null}]}");
    assertThat(service.run("totals", "fares")).isEqualTo(new Printed(0, "VALUE\n-\n", ""));
  }

  @Test
  void csvIsTheServicesOwnBytesAndItsNotesGoToStandardError() {
    String csv = "city,value\r\n\"K\u001bö\r\nln\",1.50\r\n";
    service.follow(
        exchange -> {
          exchange.getResponseHeaders().add("Tally-Notes", "One. Two.");
          begin(exchange, 200, "text/csv; charset=utf-8").append(csv).flush();
        });
    assertThat(service.run("totals", "fares", "--csv"))
        .isEqualTo(new Printed(0, csv, "One. Two.\n"));
    assertThat(service.received().get(0).target()).endsWith("format=csv");
  }

  @Test
  void onATerminalCsvKeepsOnlyItsLineEnds() throws IOException {
    StringWriter shown = new StringWriter();
    new EscapingWriter(shown).write("a\u001b[2J,1\r\nb\rc,2\r\n");
    assertThat(shown).hasToString("a\\u001b[2J,1\nbc,2\n");
  }

  @Test
  void jsonIsTheWholeAnswerOnOneSafeLine() throws IOException {
    String json =
        "{\"notes\":[\"One.\"],\"rows\":[{\"dimensions\":{\"k\":\"é%s😀\"},\"value\":1.50}]}";
    service.answerWith(json.formatted((char) 0x9b));
    assertThat(service.run("totals", "fares", "--json"))
        .isEqualTo(new Printed(0, json.formatted("\\u009b") + "\n", "One.\n"));
  }

  @Test
  void aRefusalIsTheServicesOwnSentence() {
    service.follow(
        exchange ->
            begin(exchange, 400, "application/problem+json")
                .append("{\"detail\": \"p: is only for percentile.\"}")
                .flush());
    assertThat(service.run("totals", "fares", "--csv", "-p", "5"))
        .isEqualTo(new Printed(1, "", "tally: p: is only for percentile.\n"));
  }

  @Test
  void anotherServicesPageIsNotPassedThrough() {
    service.follow(exchange -> begin(exchange, 200, "text/html").append("<html>").flush());
    Printed printed = service.run("totals", "fares", "--csv");
    assertThat(printed.out()).isEmpty();
    assertThat(printed.err()).contains("not as Tally does");
  }

  @ParameterizedTest
  @CsvSource({
    "--csv --json, not both",
    "--where country, needs a field and a value",
    "--where country=, needs a field and a value",
    "--where =France, needs a field and a value",
    "--percentile 95%, like 95 or 99.9",
    "--top many, --top"
  })
  void wrongUsageNamesItsCauseAndAsksNothing(String options, String cause) {
    Printed printed = service.run(("totals fares " + options).split(" ", -1));
    assertThat(printed.status()).isEqualTo(2);
    assertThat(printed.err()).contains(cause);
    assertThat(service.received()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-p", "--p", "--percentile"})
  void queryTakesThePercentileAndPrintsNotesInEveryForm(String flag) throws IOException {
    service.answerWith(
        "{\"value\": 7, \"estimated\": true, \"points\": [], \"notes\": [\"One.\"]}");
    assertThat(service.run("query", "k", flag, "99.9")).isEqualTo(new Printed(0, "7\n", "One.\n"));
    assertThat(service.run("query", "k", flag, "5", "--step", "1d").err()).isEqualTo("One.\n");
    assertThat(service.run("query", "k", "--json").err()).isEqualTo("One.\n");
    assertThat(Json.MAPPER.readTree(service.received().get(0).body()))
        .hasToString("{\"p\":99.9,\"key\":\"k\"}");
    assertThat(service.received().get(1).target()).contains("p=5");
  }
}
