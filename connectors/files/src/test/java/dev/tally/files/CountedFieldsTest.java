package dev.tally.files;

import static dev.tally.files.FieldKind.NUMBER;
import static dev.tally.files.FieldKind.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.bucket.Increment;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.json.Decimals;
import dev.tally.json.Json;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Files for counters with expressions, arrays and defaults, judged by what the job's decoder makes
 * of their events. Single quotes stand for double ones.
 */
class CountedFieldsTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  private final CountedFields fields = new CountedFields();
  private final List<Counter> counters = new ArrayList<>();
  private DecimalMark mark;
  private List<String> notes;

  @Test
  void anExpressionsColumnsAreReadAsNumbers() throws Exception {
    sum("a:{city}", "'valueExpression': 'quantity * unit_price'");
    assertThat(counted("City;Quantity;Unit Price\nKöln;2;1.234,50 €\n"))
        .containsExactly("a:Köln 2469");
  }

  @Test
  void aColumnWithADefaultMayBeEmptyOrAbsent() throws Exception {
    sum(
        "a:{city}:{region}",
        "'valueField': 'v', 'defaults': {'city': 'none', 'region': 'x', 'v': 1}");
    assertThat(counted("time,City,v\n2025-03-14,,\n2025-03-14,Oslo,5\n"))
        .containsExactly("a:none:x 1", "a:Oslo:x 5");
    assertThat(notes).isEmpty();
  }

  @Test
  void anElementsFieldsAreRespelledAndReadLikeTheEvents() throws Exception {
    sum("a:{shop}:{line_items.sku}", "'valueExpression': 'n * unit_price', 'each': 'line_items'");
    String items =
        "[{'SKU': '007', 'Unit Price': '$1,234.50'}, {'sku': 'b', 'N': '(2)', 'unit_price': 3}]";
    for (String order :
        List.of(
            "{'Shop': 's', 'n': 1, 'Line Items': %s}",
            "{'data': {'shop': 's', 'N': '1', 'line_items': %s}}")) {
      assertThat(counted(order.formatted(items))).containsExactly("a:s:007 1234.5", "a:s:b -6");
    }
  }

  @Test
  void aSingleValueInANestedArrayIsTheFieldItself() throws Exception {
    sum("a", "'valueField': 'bill.tips', 'each': 'bill.tips'");
    assertThat(counted("{'bill': {'tips': ['5 €', 2, '1,234.5']}}"))
        .containsExactly("a 5", "a 2", "a 1234.5");
  }

  @Test
  void aLoneObjectWithTheCountedArrayIsOneEvent() throws Exception {
    sum("a:{sku}", "'valueField': 'v', 'each': 'items'");
    assertThat(counted("{'Items': [{'sku': 'x', 'v': 1}, {'sku': 'y', 'v': 2}]}"))
        .containsExactly("a:x 1", "a:y 2");
  }

  @Test
  void anotherArrayBesideTheCountedOneIsNotTakenForTheRows() throws Exception {
    sum("a", "'valueField': 'tips', 'each': 'tips'");
    assertThat(counted("{'tips': [1, 2], 'notes': [{'n': 1}]}")).containsExactly("a 1", "a 2");
    assertThat(counted("{'refunds': [{'n': 1}], 'tips': []}")).isEmpty();
  }

  @Test
  void aNestedNumberIsReadOnceLikeAnyOther() throws Exception {
    sum("a", "'valueExpression': 'order.net.price * n'");
    sum("b", "'valueField': 'data.order.net.price'");
    sum("c", "'valueField': 'cost.net', 'each': 'items'");
    mark = DecimalMark.COMMA;
    assertThat(
            counted(
                "{'n': '2', 'data': {'order': {'net': {'price': '1,234 €'}}}, 'items': [{'cost': {'net': '1.234'}}]}"))
        .containsExactly("a 2.468", "b 1.234", "c 1234");
  }

  @Test
  void aNumberThatCouldMeanTwoThingsIsRefusedInAnElementToo() throws Exception {
    sum("a", "'valueField': 'v', 'each': 'items'");
    assertThatThrownBy(() -> counted("{'items': [{'v': '1,234'}]}"))
        .hasMessageContaining("--decimal-mark");
  }

  @Test
  void anArrayThatCountersSpellInSeveralWaysIsReadOnce() throws Exception {
    sum("a", "'valueField': 'v', 'each': 'items'");
    sum("b", "'valueField': 'v', 'each': 'Items'");
    sum("c", "'valueField': 'v', 'each': 'data.items'");
    mark = DecimalMark.COMMA;
    assertThat(counted("{'data': {'items': [{'v': '1,234'}]}}"))
        .containsExactlyInAnyOrder("a 1.234", "b 1.234", "c 1.234");
  }

  private void sum(String template, String members) throws Exception {
    String json =
        "{'name': '%s', 'template': '%s', 'eventType': 'sale', 'aggregation': 'sum', %s}"
            .formatted(template.charAt(0), template, members);
    CounterDefinition counter = CounterJson.read(Json.MAPPER.readTree(json.replace('\'', '"')));
    Map<String, FieldKind> kinds = new HashMap<>();
    counter.template().fields().forEach(field -> kinds.put(field, TEXT));
    counter.numberFields().forEach(field -> kinds.put(field, NUMBER));
    fields.add(kinds, counter.each());
    counters.add(Counter.of(counters.size() + 1, counter));
  }

  private List<String> counted(String content) throws Exception {
    ReadOptions options = new TestOptions(fields).type("sale").decimalMark(mark).build();
    EventDecoder decoder = new EventDecoder(Catalog.of(counters), null);
    byte[] bytes = content.replace('\'', '"').getBytes(UTF_8);
    List<String> counted = new ArrayList<>();
    try (RereadableInput input = RereadableInput.of("file", new ByteArrayInputStream(bytes))) {
      EventFile file = EventFile.check(input, options, NOW, () -> {});
      notes = file.notes();
      file.forEach(
          (event, line) -> {
            DecodedEvent decoded =
                decoder.decode(event, NOW.toEpochMilli(), null, NOW.getEpochSecond());
            assertThat(decoded.rejects()).isEmpty();
            for (Increment each : decoded.increments()) {
              counted.add(each.key() + " " + Decimals.canonical(each.value()).toPlainString());
            }
          });
    }
    return counted;
  }
}
