package dev.tally.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.event.EventDecoder;
import dev.tally.event.Reject;
import dev.tally.json.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the check, with its shortcut, to the verdicts of the job's decoder. */
class EventCheckTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  private final EventCheck check = new EventCheck(NOW);
  private final EventDecoder decoder = new EventDecoder(Catalog.EMPTY, null);

  @Test
  void aTablesRowNeedsNoDecoder() {
    ObjectNode row = sale().put("id", "s-1").put("city", "Köln 🏠").putNull("note");
    row.putObject("data").put("source", "shop");
    assertThat(check.isOrdinary(row)).isTrue();
    assertThat(check.isOrdinary(row.without("time"))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"type", "key", "id", "source", "data", "specversion", "other"})
  void anyValueGetsTheDecodersVerdict(String name) throws IOException {
    List<String> values =
        List.of(
            "null",
            "true",
            "7",
            "1e9999",
            "[]",
            "{}",
            "{\"id\": {}}",
            "{\"a\":".repeat(70) + "\"x\"" + "}".repeat(70),
            "\"\"",
            "\" \"",
            "\"\\u0000\"",
            "\"🏠\"",
            "\"\\ud83c\"",
            "\"" + "\\u0001".repeat(65_000) + "\"",
            "\"" + "\\u0001".repeat(180_000) + "\"",
            "{\"" + "\\u0001".repeat(40_000) + "\": null}");
    for (String text : values) {
      JsonNode value = JsonRows.JSON.readTree(text);
      assertSameVerdict(sale().set(name, value));
      assertSameVerdict(sale().put("key", "k").putNull("type").set(name, value));
    }
    assertSameVerdict(sale().without(name));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-0001-01-01T00:00:00Z",
        "0999-01-01T00:00:00Z",
        "1970-12-31T23:59:59Z",
        "1971-01-01T00:00:00Z",
        "1972-01-01T00:00:00Z",
        "2026-01-01T00:00:00.500Z",
        "2026-01-02T00:00:00Z",
        "2026-01-02T00:00:01Z",
        "+20000-01-01T00:00:00Z"
      })
  void anyTimeGetsTheDecodersVerdict(String time) throws IOException {
    assertSameVerdict(sale().put("time", time));
  }

  @Test
  void halfACharacterInANameGetsTheDecodersVerdict() throws IOException {
    assertSameVerdict(sale().put("🏠".substring(0, 1), "x"));
  }

  @Test
  void manyShortMembersAddUp() throws IOException {
    ObjectNode wide = sale();
    for (int i = 0; i < 100_000; i++) {
      wide.put("c" + i, "");
    }
    assertThat(decoder.check(Json.bytes(wide), NOW.getEpochSecond())).isNotNull();
    assertSameVerdict(wide);
  }

  private void assertSameVerdict(ObjectNode event) throws IOException {
    Reject expected = decoder.check(JsonRows.JSON.writeValueAsBytes(event), NOW.getEpochSecond());
    try (EventSerializer serializer = new EventSerializer()) {
      Throwable verdict = catchThrowable(() -> check.require(event, 7, serializer));
      if (expected == null) {
        assertThat(verdict).isNull();
      } else {
        assertThat(verdict).hasMessage("line 7: " + expected.message() + ".");
      }
    }
  }

  private static ObjectNode sale() {
    return Json.object().put("type", "sale").put("time", "2025-03-14T10:00:00Z");
  }
}
