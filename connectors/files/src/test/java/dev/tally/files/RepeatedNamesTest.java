package dev.tally.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.json.Json;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Members and columns that occur twice. JSON is written with ' for its quotes. */
class RepeatedNamesTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  private static final String COUNTER =
      "{'name': 's', 'template': 's:{a.k}', 'eventType': 't', 'aggregation': 'sum', 'valueField': 'v', 'defaults': {'a.k': 'none'}}";

  private final EventDecoder decoder =
      new EventDecoder(
          Catalog.of(
              List.of(Counter.of(1, CounterJson.read(Json.read("A counter", json(COUNTER)))))),
          null);
  private List<String> notes;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'v': 1, 'v': 2",
        "'v': 1, 'v': null",
        "'v': null, 'v': 2, 'v': null",
        "'v': 1, 'v': {}",
        "'v': 1, 'id': 'a', 'id': null, 'type': null",
        "'data': {'v': 1}, 'data': {'a': {'k': 'x'}}",
        "'data': {'v': 1, 'a': {'k': 'x'}}, 'data': null, 'data': {'v': null, 'a': {'b': 1}}",
        "'v': 1, 'a': {'k': 'x'}, 'a': {'k': 'y'}",
        "'v': 1, 'a': [1], 'a': {'k': 'y'}"
      })
  void aRowCountsAsItsTextWouldInKafka(String members) throws Exception {
    String row = json("{'type': 't', " + members + "}");
    DecodedEvent overKafka = decode(row.getBytes(UTF_8));

    for (String file : List.of(row, "[" + row + "]", row + "\n{\"type\": \"other\"}\n")) {
      assertThat(decode(events(file).get(0))).isEqualTo(overKafka);
    }
  }

  @Test
  void anObjectAndThenSomethingElseIsRefused() {
    String row = json("{'type': 't', 'a': {'k': 'x'}, 'a': 5}");

    for (String file : List.of("[\n" + row + "]", "{\"type\": \"t\"}\n" + row)) {
      assertThatThrownBy(() -> events(file))
          .hasMessageContaining("line 2: The member \"a\" occurs twice");
    }
  }

  @Test
  void twoArraysOfRowsWithOneNameAreRefused() {
    assertThatThrownBy(() -> events(json("{'rows': [{'type': 't'}], 'rows': [{'type': 't'}]}")))
        .hasMessageContaining("Two arrays of rows are called \"rows\"");
  }

  @Test
  void twoColumnsAreRefusedIfACounterReadsThemAndOtherwiseBothKept() throws Exception {
    assertThatThrownBy(() -> events("type,v,v\nt,1,2\n"))
        .hasMessageContaining("Two columns are called \"v\"");

    assertThat(new String(events("type,tip,tip\nt,1,2\n").get(0), UTF_8))
        .contains(json("'tip':'1','tip (column 3)':'2'"));
    assertThat(notes).anyMatch(note -> note.contains("sent as \"tip (column 3)\""));
  }

  private DecodedEvent decode(byte[] event) {
    return decoder.decode(event, NOW.toEpochMilli(), null, NOW.getEpochSecond());
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }

  private List<byte[]> events(String content) throws Exception {
    CountedFields fields =
        new CountedFields().add(Map.of("a.k", FieldKind.TEXT, "v", FieldKind.NUMBER), null);
    ReadOptions options = new TestOptions(fields).build();
    try (RereadableInput input =
        RereadableInput.of("file", new ByteArrayInputStream(content.getBytes(UTF_8)))) {
      EventFile file = EventFile.check(input, options, NOW, () -> {});
      notes = file.notes();
      List<byte[]> events = new ArrayList<>();
      file.forEach((event, line) -> events.add(event));
      return events;
    }
  }
}
