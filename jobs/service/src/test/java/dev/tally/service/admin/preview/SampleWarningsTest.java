package dev.tally.service.admin.preview;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.formats.RecordSchemas;
import dev.tally.json.Json;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a preview says of a draft that is valid and does not fit the events. Single quotes stand for
 * double ones.
 */
class SampleWarningsTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:20:00Z");
  private static final List<String> RIDES =
      List.of(
          """
          {'type': 'ride', 'id': 'a', 'city': 'Oslo', 'fare': 10, 'distance': 3, 'paid': true, 'car': 'c-101',
           'driver': 'ann', 'day': '2025-12-30', 'tip': null, 'tags': ['Night'], 'start': {'zone': 'N1'},
           'stops': [{'id': 7, 'wait': 2}, {'id': 8, 'wait': 5, 'toll': 1}]}""",
          """
          {'type': 'ride', 'data': {'city': 'Bergen', 'fare': '2.5', 'distance': '2 miles', 'paid': false,
           'car': 'c-101', 'driver': 'Ann ', 'day': '2025-12-31', 'stops': [{'id': 9, 'wait': 1}]}}""",
          "{'type': 'rain', 'drops': 1}");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'eventType': 'Ride'                                  | unknown_event_type | Did you mean "ride"?
      'eventType': 'order'                                 | unknown_event_type | has "rain", "ride".
      'template': 'r:{citty}'                              | unknown_field  | in the key template. Did you mean "city"?
      'template': 'r:{zone}'                               | unknown_field  | Did you mean "start.zone"?
      'template': 'r:{humidity}'                           | unknown_field  | The sample has "city", "fare"
      'template': 'r:{tip}'                                | unknown_field  | has a value for "tip"
      'template': 'r:{wait}'                               | unknown_field  | The elements of "stops" have it
      'template': 'r:{wiat}', 'each': 'stops'              | unknown_field  | Did you mean "wait"?
      'template': 'r:{town}', 'defaults': {'town': 'x'}    | unknown_field  | the key template and the defaults
      'defaults': {'ciy': 'x'}                             | unused_default unknown_field | Did you mean "city"?
      'template': 'r:{wait}', 'each': 'stop'               | unknown_field  | Did you mean "stops"?
      'each': 'city'                                       | not_an_array   | "city" is an array in no
      'aggregation': 'sum', 'valueField': 'Fare'           | unknown_field  | Did you mean "fare"?
      'aggregation': 'distinct', 'valueField': 'drivers'   | unknown_field  | Did you mean "driver"?
      'aggregation': 'max', 'valueExpression': '2 * faer'  | unknown_field  | Did you mean "fare"?
      'aggregation': 'sum', 'valueField': 'distance'       | not_a_number   | in 1 of the sampled events, such as "2 miles"
      'aggregation': 'avg', 'valueExpression': 'fare/distance' | not_a_number | "2 miles"
      'aggregation': 'percentile', 'valueField': 'stops'   | not_a_number   | such as an object or an array
      'aggregation': 'latest', 'valueField': 'city'        | not_a_number   | must be a number too
      'aggregation': 'distinct', 'valueField': 'driver'    | mixed_spelling | "ann" and "Ann " in the sample, which count as different values
      'template': 'r:{driver}'                             | mixed_spelling | different keys
      """)
  void aNameOrAValueThatDoesNotFitIsWarnedOf(String fields, String codes, String message)
      throws IOException {
    assertWarns(preview(fields, RIDES), codes, message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      city     | eq       | 'oslo'           | unmatched_value all_filtered | Did you mean "Oslo"?
      city     | ne       | 'OSLO '          | unmatched_value              | Did you mean "Oslo"?
      city     | in       | ['Oslo', 'Bergn']| unmatched_value              | Did you mean "Bergen"?
      city     | notIn    | [7]              | unmatched_value              | which has "Oslo", "Bergen"
      city     | prefix   | 'be'             | unmatched_value all_filtered | Did you mean "Be"?
      city     | contains | 'ERG'            | unmatched_value all_filtered | Did you mean "erg"?
      tags     | contains | 'night'          | unmatched_value all_filtered | Did you mean "Night"?
      paid     | eq       | 'True'           | unmatched_value all_filtered | Did you mean "true"?
      paid     | ne       | 1                | unmatched_value              | which has "true", "false"
      fare     | ne       | 'ten'            | unmatched_value              | which has "10", "2.5"
      distance | gt       | 1                | unfit_for_order              | such as "2 miles"
      fare     | lt       | '1,000'          | unfit_for_order all_filtered | "1,000", which is text
      day      | gte      | 2025             | unfit_for_order all_filtered | such as "2025-12-31"
      fare     | gt       | 100              | all_filtered                 | That field has "10", "2.5".
      car      | eq       | 'c-102'          | all_filtered                 | on "car" never holds
      """)
  void aConditionsValueThatDoesNotFitIsWarnedOf(
      String field, String op, String value, String codes, String message) throws IOException {
    assertWarns(preview(filter(field, op, value), RIDES), codes, message);
  }

  @ParameterizedTest
  @CsvSource({
    "eq, 1",
    "ne, 1",
    "in, [1]",
    "notIn, [1]",
    "lt, 1",
    "lte, 1",
    "gt, 1",
    "gte, 1",
    "prefix, \"O\"",
    "contains, 1",
    "exists, true",
    "exists, false"
  })
  void aMistypedFieldIsWarnedOfWithAnyOperator(String op, String value) throws IOException {
    JsonNode warning = preview(filter("citty", op, value), RIDES).at("/warnings/0");
    assertThat(List.of("code", "field", "nearest", "origin"))
        .map(member -> warning.path(member).asText())
        .containsExactly("unknown_field", "citty", "city", "event 2");
    assertThat(warning.get("event").asText()).contains("Bergen");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'template': 'r:{city}:{start.zone}:{id}'",
        "'template': 'r:{stops.id}:{city}', 'each': 'stops', 'defaults': {'value': 1}",
        "'template': 'r:{tags}', 'each': 'tags'",
        "'aggregation': 'distinct', 'valueField': 'distance'",
        "'filter': [{'field': 'city', 'op': 'notIn', 'value': ['Paris']}]",
        "'filter': [{'field': 'fare', 'op': 'in', 'value': [2.50, '10', 11]}]",
        "'filter': [{'field': 'day', 'op': 'gte', 'value': '2025-12-31'}]",
        "'filter': [{'field': 'start.zone', 'op': 'eq', 'value': 0}], 'defaults': {'start.zone': 0}",
        "'filter': [{'field': 'paid', 'op': 'eq', 'value': 'true'}], 'aggregation': 'sum', 'valueField': 'distance'"
      })
  void aDraftThatFitsIsNot(String fields) throws IOException {
    assertThat(preview(fields, RIDES).path("warnings").findValuesAsText("message")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "Manhatten,           Manhattan,           true",
    "Brookyln,            Brooklyn,            true",
    "Terminl 4,           Terminal 4,          true",
    "creditcard,          credit card,         true",
    "Crown Heights South, Crown Heights North, false",
    "Lenox Hill East,     Lenox Hill West,     false",
    "Austria,             Australia,           false",
    "Zone A,              Zone B,              false",
    "85049E,              85049G,              false",
    "1000cf6z,            1000cfz6,            false",
    "-5,                  5,                   false"
  })
  void aRareValueIsNotTakenForASlip(String given, String sampled, boolean isSlip) {
    assertThat(Spellings.nearestValue(given, List.of(sampled))).isEqualTo(isSlip ? sampled : null);
  }

  @Test
  void conditionsThatExcludeEachOtherAreWarnedOf() throws IOException {
    JsonNode preview =
        preview(
            "'filter': [{'field': 'city', 'op': 'eq', 'value': 'Oslo'}, {'field': 'fare', 'op': 'lt', 'value': 5}]",
            RIDES);
    assertWarns(preview, "all_filtered", "never all at once");
  }

  @Test
  void aValueIsNotCalledUnmatchedWhenTheSampleHasTooManyToKeep() throws IOException {
    List<String> events =
        IntStream.rangeClosed(0, 1_000)
            .mapToObj(i -> "{'type': 'ride', 'k': '%s'}".formatted(i < 1_000 ? "A" + i : "a1"))
            .toList();
    assertThat(preview(filter("k", "eq", "'a1'"), events).has("warnings")).isFalse();
  }

  @Test
  @Timeout(20)
  void elementsThatFallBackOnOneLongValueCostOneReadingOfIt() throws IOException {
    String event =
        "{'type': 'ride', 'note': '%s', 'n': %s}"
            .formatted("é".repeat(300_000), Collections.nCopies(5_000, "1, {'note': 'own'}"));
    String fields = "'each': 'n', " + filter("note", "contains", "'x'");
    assertThat(preview(fields, Collections.nCopies(10, event)).get("tested").asInt())
        .isEqualTo(100_000);
  }

  @Test
  @Timeout(20)
  void elementsThatFallBackOnOneLongNumberCostOneReadingOfIt() throws IOException {
    String event =
        "{'type': 'ride', 'x': '%s', 'n': %s}"
            .formatted("7".repeat(1_090), Collections.nCopies(10_000, 1));
    String condition = "{'field': 'x', 'op': 'gt', 'value': 1}";
    String fields = "'each': 'n', 'filter': " + Collections.nCopies(60, condition);
    assertThat(preview(fields, Collections.nCopies(6, event)).at("/held/59").asInt())
        .isEqualTo(60_000);
  }

  @Test
  void onlySoManyElementsAreTestedAndNothingIsThenCalledAbsent() throws IOException {
    List<String> events =
        new ArrayList<>(
            Collections.nCopies(
                7, "{'type': 'ride', 'n': %s}".formatted(Collections.nCopies(10_000, 1))));
    events.add("{'type': 'ride', 'n': [{'late': 1}]}");
    String condition = "{'field': 'late', 'op': 'exists'}";
    JsonNode preview =
        preview("'each': 'n', 'filter': " + Collections.nCopies(64, condition), events);
    assertThat(List.of("tested", "untested", "counted", "warnings"))
        .map(member -> preview.path(member).toString())
        .containsExactly("70000", "1", "1", "");
  }

  @Test
  void onlySoManyFieldsOfElementsAreListed() {
    String members = numbered(100, "'f%s': 1");
    String event = "{'type': 'ride', %s}".formatted(numbered(10, "'a%s': [{" + members + "}]"));
    JsonNode fields = EventTypes.of(sample(List.of(event))).at("/eventTypes/0/fields");
    assertThat(fields.findValues("name")).hasSize(10 + 200);
  }

  @Test
  void eachPartOfADraftShowsItsEffect() throws IOException {
    JsonNode preview =
        preview(
            "'template': 'r:{city}', 'each': 'stops', 'aggregation': 'percentile', 'defaults': {'toll': 0},"
                + " 'valueExpression': 'wait * 1.5 + toll', "
                + filter("stops.id", "gt", "7"),
            RIDES);
    assertThat(List.of("tested", "held", "defaulted", "additionCount", "withoutId"))
        .map(member -> preview.get(member).toString())
        .containsExactly("3", "[2]", "{\"toll\":2}", "2", "1");
    assertThat(preview.get("examples"))
        .extracting(one -> one.at("/additions/0/operands") + " " + one.at("/additions/0/value"))
        .containsExactly(
            "{\"wait\":\"1\",\"toll\":\"0\"} 1.5", "{\"wait\":\"5\",\"toll\":\"1\"} 8.5");
    assertThat(Instant.ofEpochSecond(preview.at("/examples/0/bucket").asLong()))
        .hasToString("2026-01-01T00:15:00Z");
    assertThat(preview.at("/keys/0/p99").decimalValue()).isEqualByComparingTo("8.5");
  }

  @Test
  void theFieldsOfAnArraysElementsAreListed() {
    JsonNode fields = EventTypes.of(sample(RIDES)).at("/eventTypes/0/fields");
    assertThat(fields.findValue("fields"))
        .extracting(field -> field.get("name").asText() + field.get("distinct"))
        .containsExactly("id3", "wait3", "toll1");
  }

  @Test
  void aRareTypeIsListedIfItIsAskedFor() {
    EventSample sample =
        sample(IntStream.rangeClosed(0, 200).mapToObj(i -> "{'type': 't" + i / 2 + "'}").toList());
    assertThat(EventTypes.of(sample).findValuesAsText("type")).doesNotContain("t100");
    assertThat(EventTypes.of(sample, "t100").findValuesAsText("type"))
        .hasSize(100)
        .startsWith("t100");
  }

  @Test
  void suppliedEventsMustBeTexts() {
    assertThatThrownBy(() -> sample(Json.MAPPER.createArrayNode().add(1)))
        .hasMessageStartingWith("events: ");
  }

  private static void assertWarns(JsonNode preview, String codes, String message) {
    assertThat(preview.path("warnings").findValuesAsText("code")).containsExactly(codes.split(" "));
    assertThat(String.join(" ", preview.get("warnings").findValuesAsText("message")))
        .contains(message);
  }

  private static String numbered(int count, String pattern) {
    return IntStream.range(0, count).mapToObj(pattern::formatted).collect(joining(", "));
  }

  private static String filter(String field, String op, String value) {
    return "'filter': [{'field': '%s', 'op': '%s', 'value': %s}]".formatted(field, op, value);
  }

  private static JsonNode preview(String fields, List<String> events) throws IOException {
    ObjectNode draft = Json.object().put("template", "r").put("eventType", "ride");
    draft.setAll((ObjectNode) Json.MAPPER.readTree("{" + fields.replace('\'', '"') + "}"));
    return DraftPreview.of(
        DraftPreview.draft(draft, Catalog.EMPTY), sample(events), Catalog.EMPTY, NOW);
  }

  private static EventSample sample(List<String> events) {
    JsonNode texts =
        Json.MAPPER.valueToTree(events.stream().map(e -> e.replace('\'', '"')).toList());
    return sample(texts);
  }

  private static EventSample sample(JsonNode texts) {
    try (RecordSchemas schemas = new RecordSchemas(Settings.DEFAULTS)) {
      return EventSample.supplied(texts, NOW, Settings.DEFAULTS, schemas);
    }
  }
}
