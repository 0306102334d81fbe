package dev.tally.service.admin.preview;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.formats.RecordSchemas;
import dev.tally.json.Json;
import dev.tally.kafka.RecentEvents;
import dev.tally.record.EventRecord;
import dev.tally.record.RecordContent;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single quotes stand for double ones. */
class DraftPreviewTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  private static final Settings.Source SHOP =
      new Settings.Source(
          "shop",
          null,
          "name",
          "at",
          null,
          Settings.Start.EARLIEST,
          Settings.Format.JSON,
          null,
          null,
          null);
  private static final String FARES =
      """
      {'template': 'fares:{city}', 'eventType': 'ride', 'aggregation': 'sum', 'valueField': 'fare',
       'paused': true, 'filter': [{'field': 'test', 'op': 'exists', 'value': false}]}""";

  private final List<RecentEvents.RecentEvent> events = new ArrayList<>();

  @Test
  void everyMatchedEventIsAccountedFor() throws IOException {
    add("own", "{'type': 'ride', 'id': 'a', 'data': {'city': 'oslo', 'fare': 0.1}}");
    add("own", "{'type': 'ride', 'id': 'a', 'city': 'oslo', 'fare': 50}");
    add("own", "{'key': 'fares:oslo', 'value': 0.2}");
    add("shop", "{'name': 'ride', 'at': '2025-06-01T10:20Z', 'city': 'a:b', 'fare': 7}");
    add("own", "{'type': 'ride', 'test': true}");
    add("own", "{'type': 'ride', 'city': 'oslo', 'fare': 'free'}");
    add("own", "{'type': 'ride', 'city': 'oslo', 'fare': 'n/a'}");
    add("own", "{'type': 'ride', 'fare': 1}");
    for (String foreign : List.of("{'type': 'rain'}", "{'key': 'rain:1'}", "not JSON")) {
      add("own", foreign);
    }
    JsonNode preview = preview(FARES, Catalog.EMPTY);
    assertThat(List.of("sampled", "matched", "counted", "repeated", "filtered", "rejected"))
        .map(field -> preview.get(field).asInt())
        .containsExactly(11, 8, 3, 1, 1, 3);
    assertThat(preview.get("keys"))
        .extracting(key -> key.at("/dimensions/city").asText() + " " + key.get("value"))
        .containsExactly("a:b 7", "oslo 0.3");
    assertThat(preview.get("rejects"))
        .extracting(reject -> reject.get("code").asText() + " " + reject.get("count"))
        .containsExactly("bad_field 2", "missing_field 1");
    assertThat(preview.at("/rejects/0/event").asText()).contains("n/a");
    assertThat(Instant.ofEpochSecond(preview.get("fromTime").asLong()))
        .hasToString("2025-06-01T10:15:00Z");
    assertThat(preview.get("conflict").isNull()).isTrue();
  }

  @Test
  void correctionsChangeAnItemizedDraftAndAreRejectedByAnother() throws IOException {
    add("own", "{'type': 'ride', 'id': 'a', 'city': 'oslo', 'fare': 1}");
    add("own", "{'type': 'ride', 'id': 'b', 'city': 'rome', 'fare': 2}");
    add("own", "{'type': 'ride', 'id': 'c', 'city': 'oslo', 'fare': 4}");
    for (int twice = 0; twice < 2; twice++) {
      add("own", "{'type': 'ride', 'id': 'a', 'tallyaction': 'amend', 'city': 'bern', 'fare': 8}");
      add("own", "{'type': 'ride', 'id': 'b', 'tallyaction': 'void'}");
    }
    add("own", "{'type': 'ride', 'id': 'b', 'city': 'rome', 'fare': 2}");
    add("own", "{'type': 'ride', 'id': 'older', 'tallyaction': 'void'}");

    String billed = "{'itemized': true, 'late': 'carry', 'closedBefore': 900, ";
    JsonNode itemized = preview(billed + FARES.substring(1), Catalog.EMPTY);
    JsonNode plain = preview(FARES, Catalog.EMPTY);

    assertThat(List.of("matched", "counted", "repeated", "rejected"))
        .map(field -> itemized.get(field).asInt())
        .containsExactly(9, 6, 3, 0);
    assertThat(itemized.get("keys"))
        .extracting(key -> key.get("key").asText() + " " + key.get("value"))
        .containsExactly("fares:bern 8", "fares:oslo 4");
    assertThat(plain.get("keys"))
        .extracting(key -> key.get("key").asText() + " " + key.get("value"))
        .containsExactly("fares:oslo 5", "fares:rome 2");
    assertThat(plain.get("rejects"))
        .extracting(reject -> reject.get("code").asText() + " " + reject.get("count"))
        .containsExactly("not_itemized 5");
    assertThat(EventTypes.of(sample()).findValuesAsText("name")).containsExactly("city", "fare");
  }

  @Test
  void everyElementShowsAndAnEventCountsOnce() throws IOException {
    add("own", "{'type': 'order', 'items': [{'sku': 'a', 'q': 2, 'p': 3}, {'q': 1, 'p': 0.5}]}");
    add("own", "{'type': 'order', 'items': [{'sku': 'a', 'q': 1, 'p': 1}]}");
    JsonNode preview =
        preview(
            """
            {'template': 's:{sku}', 'eventType': 'order', 'aggregation': 'sum', 'each': 'items',
             'valueExpression': 'q * p', 'defaults': {'sku': 'none'}}""",
            Catalog.EMPTY);
    assertThat(preview.get("counted").asInt()).isEqualTo(2);
    assertThat(preview.get("keys"))
        .extracting(key -> key.get("key").asText() + " " + key.get("value"))
        .containsExactly("s:a 7", "s:none 0.5");
    assertThat(preview.has("warnings") || preview.has("more")).isFalse();
  }

  @Test
  void aSampleWithMoreKeysThanFitInMemorySaysSo() throws IOException {
    String numbers = IntStream.range(0, 10_000).boxed().toList().toString();
    for (int i = 0; i < 10; i++) {
      add("own", "{'type': 't', 'k': " + i + ", 'n': " + numbers + "}");
    }
    JsonNode preview =
        preview("{'template': 's:{k}:{n}', 'eventType': 't', 'each': 'n'}", Catalog.EMPTY);
    assertThat(preview.get("more").asBoolean()).isTrue();
    assertThat(preview.get("keyCount").asInt()).isBetween(10_000, 99_999);
  }

  @Test
  void aValueFieldThatLooksLikeArithmeticIsPointedToValueExpression() throws IOException {
    add("own", "{'type': 'ride', 'city': 'oslo', 'km': 2, 'rate': 3}");
    JsonNode preview = preview(FARES.replace("'fare'", "'km*rate'"), Catalog.EMPTY);
    assertThat(preview.at("/warnings/0/message").asText()).contains("valueExpression");
    assertThat(preview.at("/rejects/0/message").asText()).contains("valueExpression");
  }

  @Test
  void aMinuteDraftsRangeIsInMinutesAndEachRuleSaysWhatItWatches() throws IOException {
    String draft =
        """
        {'template': 'r:{city}', 'eventType': 'ride', 'resolution': '1m', 'alerts': [
          {'name': 'all', 'window': '10m', 'atLeast': [1]},
          {'name': 'one', 'period': '1d', 'atLeast': [1], 'where': {'city': 'a:b'}},
          {'name': 'typo', 'atLeast': [1], 'where': {'city': 'Oslo'}}]}""";
    assertThat(preview(draft, Catalog.EMPTY).has("warnings")).isFalse();
    add("own", "{'type': 'ride', 'time': '2025-06-01T10:20:30Z', 'city': 'oslo'}");
    add("own", "{'type': 'ride', 'time': '2025-06-01T10:22:00Z', 'city': 'a:b'}");

    JsonNode preview = preview(draft, Catalog.EMPTY);

    assertThat(List.of("/fromTime", "/toTime", "/alerts/0/fromTime", "/alerts/0/toTime"))
        .map(time -> Instant.ofEpochSecond(preview.at(time).asLong()).toString())
        .containsExactly(
            "2025-06-01T10:20:00Z",
            "2025-06-01T10:23:00Z",
            "2025-12-31T23:50:00Z",
            "2026-01-01T00:01:00Z");
    assertThat(preview.get("alerts"))
        .extracting(rule -> rule.get("name").asText() + " " + rule.get("keyCount"))
        .containsExactly("all 2", "one 1", "typo 0");
    assertThat(preview.get("warnings").findValuesAsText("message"))
        .containsExactly("No key of the sample matches the where of \"typo\". Check its values.");
  }

  @Test
  void aRivalIsNamedAndABadDraftNamesItsField() throws IOException {
    JsonNode rival = json("{'name': 'draft', 'template': 'fares:total'}");
    Catalog inForce = Catalog.of(List.of(Counter.of(1, CounterJson.read(rival))));
    assertThat(preview(FARES, inForce).get("conflict").asText()).startsWith("template: ");
    assertThat(preview("{'template': 'other'}", inForce).get("conflict").isNull()).isTrue();
    assertThatThrownBy(() -> preview("{'template': 'a:{'}", inForce))
        .hasMessageStartingWith("template: ");
  }

  @Test
  void fieldsAreSuggestedUnderTheNamesThatACounterTakes() throws IOException {
    add("own", "{'type': 'rain', 'drops': 1}");
    add("own", "{'type': 'ride', 'id': 'a', 'data': {'car': {'ev': true}, 'fare': '2.5'}}");
    add("own", "\uFEFF{'type': 'ride', 'fare': 3, 'stops': [1], 'tip': null, 'city': 'oslo'}");
    add("shop", "{'name': 'ride', 'at': 0, 'city': 'oslo'}");
    JsonNode types = EventTypes.of(sample()).get("eventTypes");
    assertThat(types.findValuesAsText("type")).containsExactly("ride", "rain");
    assertThat(types.at("/0/fields"))
        .extracting(f -> f.get("name").asText() + " " + f.get("kind").asText() + f.get("distinct"))
        .containsExactly("car.ev boolean1", "fare number2", "stops array1", "city string1");
    String draft = "{'template': 'r:{car.ev}', 'eventType': 'ride'}";
    assertThat(preview(draft, Catalog.EMPTY).get("keys").findValuesAsText("key"))
        .containsExactly("r:true");
  }

  @Test
  void anArrayShowsItsSingleValuesForContains() {
    add("own", "{'type': 't', 'tags': ['a', null, {'b': 1}, 7], 'items': [{'n': 1}], 'fare': [9]}");
    add("own", "{'type': 't', 'data': '{\\'tags\\': [\\'a\\', \\'c\\']}', 'fare': 2}");

    assertThat(EventTypes.of(sample()).at("/eventTypes/0/fields"))
        .extracting(f -> f.get("name").asText() + " " + f.get("kind").asText() + f.get("examples"))
        .containsExactly(
            "tags array[\"a\",\"7\",\"c\"]", "items array[]", "fare number[\"9\",\"2\"]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      tags      | eq       |       | an array in 2 events of the sample, and there it never holds | "tags": ["a", 7]
      $.tags    | ne       |       | an array in 2 events of the sample, and there it always holds | Use contains
      shop      | prefix   |       | meets an object                | "shop": {"city": "oslo"}
      items     | gt       |       | meets an array of objects      | only with each
      items.sku | eq       |       | meets the array "items"        | "items": [{"sku": "tea"
      sizes     | eq       | items | meets an array in 2 events     | "sizes": ["s"]
      tags      | lte      | items | meets an array in 2 events     | From own-0@1
      shop      | contains |       | meets an object                | "shop.name"
      items     | contains |       | meets an array of objects      | never holds
      n         | contains |       | meets a number                 | "n": 5
      gift      | contains | items | meets a boolean                | Use eq
      """)
  void aConditionThatCannotCompareWhatItMeetsIsWarnedOf(
      String field, String op, String each, String cause, String more) throws IOException {
    JsonNode warnings = previewOfOrders(field, op, each).path("warnings");

    assertThat(warnings.findValuesAsText("code"))
        .startsWith(op.equals("contains") ? "unfit_for_contains" : "filter_on_structure")
        .isSubsetOf("unfit_for_contains", "filter_on_structure", "all_filtered");
    assertThat(warnings.at("/0/message").asText())
        .contains("\"" + field.replace("$.", "") + "\"", cause, more);
  }

  @ParameterizedTest
  @CsvSource({
    "tags, contains,",
    "none, contains,",
    "shop.city, contains,",
    "shop, exists,",
    "n, eq,",
    "absent.x, eq,",
    "tags, eq, tags",
    "items.sku, eq, items",
    "sizes, contains, items"
  })
  void aConditionThatFitsIsNot(String field, String op, String each) throws IOException {
    JsonNode preview = previewOfOrders(field, op, each);

    assertThat(preview.get("matched").asInt()).isEqualTo(3);
    assertThat(preview.path("warnings").findValuesAsText("code"))
        .doesNotContain("unfit_for_contains", "filter_on_structure");
  }

  private JsonNode previewOfOrders(String field, String op, String each) throws IOException {
    String fields =
        """
        'tags': ['a', 7], 'none': [], 'shop': {'city': 'oslo'}, 'n': 5,
        'items': [{'sku': 'tea', 'sizes': ['s'], 'gift': true}, {'sku': 'cup', 'sizes': []}]""";
    add("own", "{'type': 'order', " + fields + "}");
    add("own", "{'type': 'order', 'data': {" + fields + "}}");
    add("own", "{'key': 'orders', " + fields + "}");
    return preview(
        "{'template': 'orders', 'eventType': 'order', 'each': '%s', 'filter': [{'field': '%s', 'op': '%s', 'value': %s}]}"
            .formatted(each == null ? "" : each, field, op, op.equals("exists") ? "true" : "'a'"),
        Catalog.EMPTY);
  }

  private EventSample sample() {
    Settings settings = Settings.DEFAULTS.with("sources", Map.of("shop", SHOP));
    try (RecordSchemas schemas = new RecordSchemas(settings)) {
      return EventSample.of(events, settings, schemas);
    }
  }

  private void add(String topic, String event) {
    byte[] bytes = event.replace('\'', '"').getBytes(UTF_8);
    EventRecord record =
        new EventRecord(events.size(), 0, NOW.toEpochMilli(), RecordContent.of(bytes), null);
    events.add(new RecentEvents.RecentEvent(topic, topic + "-0@" + events.size(), record));
  }

  private JsonNode preview(String draft, Catalog inForce) throws IOException {
    EventSample sample = sample();
    return DraftPreview.of(DraftPreview.draft(json(draft), inForce), sample, inForce, NOW);
  }

  private static JsonNode json(String text) throws IOException {
    return Json.MAPPER.readTree(text.replace('\'', '"'));
  }
}
