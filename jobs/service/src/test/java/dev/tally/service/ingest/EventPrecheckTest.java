package dev.tally.service.ingest;

import static dev.tally.service.query.MemoryStore.counter;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Catalog;
import dev.tally.event.EventIds;
import dev.tally.kafka.OutgoingEvent;
import dev.tally.service.http.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventPrecheckTest {
  private static final Catalog CATALOG =
      Catalog.of(
          List.of(
              counter(1, "items", "count", ", 'eventType': 'item', 'itemized': true"),
              counter(2, "carried", "count", ", 'eventType': 'carry', 'late': 'carry'"),
              counter(3, "plain", "count", ", 'eventType': 'plain'"),
              counter(4, "beside", "count", ", 'eventType': 'item'")));

  private final IngestReceipt receipt = new IngestReceipt();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'type': 'item', 'k': 1, 'id': 'é', 'source': 's'                   | é
      'type': 'item', 'k': 1, 'id': 7.0                                  | 7
      'type': 'carry', 'k': 1, 'id': 'a'                                 | a
      'key': 'items:1', 'id': 'a'                                        | a
      'type': 'item', 'id': 'a', 'tallyaction': 'void'                   | a
      'key': 'items:1', 'id': 'a', 'tallyaction': 'void'                 | a
      'type': 'plain', 'k': 1, 'id': 'a', 'tallyaction': 'amend'         | a
      'type': 'new', 'tallyaction': 'void', 'id': 7.0, 'data': {'id': 1} | 7
      'type': 'item', 'k': 1                                             |
      'type': 'plain', 'k': 1, 'id': 'a'                                 |
      'type': 'new', 'id': 'a', 'tallyaction': null                      |
      'type': 'new', 'id': 'a', 'data': {'tallyaction': 'void'}          |
      """)
  void onlyARecordWhoseOrderMattersHasItsIdAsItsKey(String members, String key) {
    assertThat(keyOf(event(members))).isEqualTo(key);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'type': 'carry'", "'type': 'item'", "'type': 'item', 'tallyaction': 'void'"})
  void anIdThatIsTooLongForALineIsNoKey(String members) {
    String longest = "x".repeat(EventIds.MAX_ITEMIZED_CHARS);

    assertThat(keyOf(event(members + ", 'k': 1, 'id': '" + longest + "'"))).isEqualTo(longest);
    assertThat(keyOf(event(members + ", 'k': 1, 'id': 'x" + longest + "'"))).isNull();
  }

  @Test
  void aVoidNeedsNoUsableTimeAndTheReceiptNamesCountersThatCannotFollowIt() {
    assertThat(keyOf(event("'type': 'item', 'id': 'a', 'tallyaction': 'void', 'time': 'soon'")))
        .isEqualTo("a");

    assertThat(receipt.toJson().get("accepted").asInt()).isOne();
    assertThat(receipt.toJson().findValuesAsText("code")).containsExactly("not_itemized");
    assertThat(receipt.toJson().findValuesAsText("counter")).containsExactly("beside");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'type': 'item', 'tallyaction': 'void'                             | has no id
      'type': 'new', 'id': 'a', 'tallyaction': 'Void'                   | must be void or amend
      'type': 'item', 'id': 'a', 'tallyaction': 'amend', 'time': 'soon' | bad_time
      """)
  void aCorrectionThatNobodyCouldFollowRefusesTheRequest(String members, String cause) {
    assertThatThrownBy(() -> keyOf(event(members)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aVoidInBinaryModeIsHeadersAlone() {
    Map<String, String> headers =
        Map.of(
            "ce-specversion",
            "1.0",
            "ce-type",
            "item",
            "ce-source",
            "api",
            "ce-id",
            "a%201",
            "ce-tallyaction",
            "void");

    assertThat(
            keyOf(
                BinaryCloudEvent.toStructured(
                    name -> headers.getOrDefault(name, ""), headers.keySet(), new byte[0])))
        .isEqualTo("a 1");
    assertThat(receipt.toJson().findValuesAsText("code")).containsExactly("not_itemized");
  }

  private static byte[] event(String members) {
    return ("{" + members + "}").replace('\'', '"').getBytes(UTF_8);
  }

  private String keyOf(byte[] event) {
    OutgoingEvent record =
        new EventPrecheck()
            .inspect(List.of(event), CATALOG, null, Instant.parse("2025-03-14T09:00:00Z"), receipt)
            .get(0);
    assertThat(record.json()).isSameAs(event);
    return record.key() == null ? null : new String(record.key(), UTF_8);
  }
}
