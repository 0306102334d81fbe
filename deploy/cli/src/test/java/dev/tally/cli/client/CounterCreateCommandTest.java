package dev.tally.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.cli.client.ScriptedService.Printed;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CounterCreateCommandTest {
  @AutoClose private final ScriptedService service = new ScriptedService();

  CounterCreateCommandTest() throws IOException {
    service.answerWith("{\"name\": \"a\", \"status\": \"active\"}");
  }

  /** A field that is added to counters fails this until it has a flag, and is given here. */
  @Test
  void everyFieldOfACounterHasAFlag() throws IOException {
    JsonNode sent =
        sent(
            "--event-type=order",
            "--aggregation=sum",
            "--value-field=total",
            "--value-expression=n * price",
            "--default=n=1",
            "--each=items",
            "--filter={field: n, op: gt, value: 0}",
            "--description=Orders",
            "--retention-days=30",
            "--cache-millis=500",
            "--itemized",
            "--late=carry",
            "--paused",
            "--backfill");
    assertThat(sent.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(
            CounterPlan.writable(CounterJson.read(sent()))::fieldNames);
    assertThat(sent)
        .isEqualTo(
            Json.MAPPER.readTree(
                """
                {"name": "a", "template": "a", "eventType": "order", "aggregation": "sum",
                 "valueField": "total", "valueExpression": "n * price", "defaults": {"n": 1},
                 "each": "items", "filter": [{"field": "n", "op": "gt", "value": 0}],
                 "description": "Orders", "retentionDays": 30, "cacheMillis": 500,
                 "itemized": true, "late": "carry", "paused": true, "backfill": true}"""));
  }

  @ParameterizedTest
  @CsvSource({
    "none, \"none\"",
    "0, 0",
    "-0.05, -0.05",
    "true, true",
    "007, \"007\"",
    "1.10, \"1.10\"",
    "1e3, \"1e3\"",
    "-0, \"-0\"",
    "null, \"null\"",
    "a=b, \"a=b\""
  })
  void aDefaultIsTypedOnlyIfThatKeepsItsSpelling(String given, String json) throws IOException {
    assertThat(sent("--default", "f=" + given).at("/defaults/f")).hasToString(json);
  }

  @Test
  void filtersAddUpInJsonAndYaml() throws IOException {
    JsonNode sent =
        sent(
            "--filter=[{\"field\": \"a\", \"op\": \"exists\"}, {\"field\": \"b\", \"op\": \"exists\"}]",
            "--filter={field: c, op: in, value: [NO, 007, 7]}");
    assertThat(sent.findValuesAsText("field")).containsExactly("a", "b", "c");
    assertThat(sent.at("/filter/2/value")).hasToString("[\"NO\",\"007\",7]");
  }

  @ParameterizedTest
  @CsvSource({
    "--default=region, needs a field and a value",
    "--default=a=1 --default=a=2, \"a\" is given twice",
    "--filter=km>10, is not a condition",
    "--filter=, is not a condition",
    "--filter=[{field:, --filter: line 1"
  })
  void wrongUsageNamesItsCause(String options, String cause) {
    Printed printed = create(options.split(" ", -1));
    assertThat(printed.status()).isEqualTo(2);
    assertThat(printed.err()).contains(cause);
    assertThat(service.received()).isEmpty();
  }

  private JsonNode sent(String... options) throws IOException {
    assertThat(create(options)).isEqualTo(new Printed(0, "a is active.\n", ""));
    return Json.MAPPER.readTree(service.received().get(service.received().size() - 1).body());
  }

  private Printed create(String... options) {
    List<String> words = new ArrayList<>(List.of("counter", "create", "a", "--template", "a"));
    words.addAll(List.of(options));
    return service.run(words.toArray(String[]::new));
  }
}
