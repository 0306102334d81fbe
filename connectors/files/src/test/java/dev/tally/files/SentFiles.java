package dev.tally.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tally.counter.Aggregation;
import dev.tally.counter.Catalog;
import dev.tally.counter.Condition;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.counter.DefaultsJson;
import dev.tally.counter.FilterJson;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.json.Decimals;
import dev.tally.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads files as {@code tally send} does, and tells what the job's decoder makes of their events.
 * Single quotes stand for double ones, and {@code /} between spaces for the end of a line.
 */
final class SentFiles {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  String type = "sale";
  String timeField;
  String idField;
  String zoneField;
  ZoneId zone = ZoneOffset.UTC;
  DecimalMark mark;
  List<String> wholeNumbers = List.of();

  /** The members that the service's list of fields lacks. */
  List<String> unlisted = List.of();

  List<String> notes;
  private final List<Counter> counters = new ArrayList<>();

  /** A sum of {@code v}, unless the members say otherwise. */
  SentFiles counter(String template, String members) throws IOException {
    ObjectNode json = (ObjectNode) Json.MAPPER.readTree(("{" + members + "}").replace('\'', '"'));
    json.put("name", template.substring(0, 1)).put("template", template).put("eventType", "sale");
    json.putIfAbsent("aggregation", TextNode.valueOf("sum"));
    if (!json.has("valueExpression")) {
      json.putIfAbsent("valueField", TextNode.valueOf("v"));
    }
    counters.add(Counter.of(counters.size() + 1, CounterJson.read(json)));
    return this;
  }

  List<String> times(String content) throws Exception {
    return members("time", content);
  }

  List<String> ids(String content) throws Exception {
    return members("id", content);
  }

  /** Each increment's key and value. */
  List<String> counted(String... contents) throws Exception {
    List<String> counted = new ArrayList<>();
    for (byte[] event : read(contents)) {
      counted.addAll(decoded(event));
    }
    return counted;
  }

  /** The same for one event that did not come from a file. */
  List<String> decoded(byte[] event) {
    DecodedEvent decoded =
        new EventDecoder(Catalog.of(counters), null)
            .decode(event, NOW.toEpochMilli(), null, NOW.getEpochSecond());
    return Stream.concat(
            decoded.increments().stream()
                .map(each -> each.key() + " " + Decimals.canonical(each.value()).toPlainString()),
            decoded.rejects().stream().map(reject -> "rejected"))
        .toList();
  }

  List<byte[]> read(String... contents) throws Exception {
    return read(
        Stream.of(contents)
            .map(text -> text.replace('\'', '"').replace(" / ", "\n").getBytes(UTF_8))
            .toList());
  }

  List<byte[]> read(List<byte[]> contents) throws Exception {
    ObjectNode list = Json.object();
    counters.forEach(
        counter -> list.withArrayProperty("counters").add(listed(counter.definition())));
    ReachedCounters reached = ReachedCounters.of(list, type, null);
    ReadOptions options =
        new TestOptions(reached.fields())
            .type(type)
            .timeField(timeField)
            .idField(idField)
            .zone(zone)
            .decimalMark(mark)
            .zoneField(zoneField)
            .wholeNumbers(wholeNumbers)
            .build();
    List<RereadableInput> inputs = new ArrayList<>();
    try {
      for (byte[] bytes : contents) {
        inputs.add(
            RereadableInput.of("file" + (inputs.size() + 1), new ByteArrayInputStream(bytes)));
      }
      CheckedFiles files = CheckedFiles.check(inputs, options, reached, NOW, input -> {});
      notes = files.notes().stream().filter(note -> !note.contains("as of now")).toList();
      List<byte[]> events = new ArrayList<>();
      files.forEach((event, from, line, repeat) -> events.add(event));
      return events;
    } finally {
      for (RereadableInput input : inputs) {
        input.close();
      }
    }
  }

  /** The one note, with single quotes. */
  String note() {
    assertThat(notes).hasSize(1);
    return notes.get(0).replace('"', '\'');
  }

  /** The message that refuses the files, with single quotes. */
  String refusal(String... contents) {
    Throwable refusal = catchThrowable(() -> read(contents));
    assertThat(refusal).isInstanceOf(BadFile.class);
    return refusal.getMessage().replace('"', '\'');
  }

  private List<String> members(String name, String content) throws Exception {
    List<String> values = new ArrayList<>();
    for (byte[] event : read(content)) {
      values.add(Json.MAPPER.readTree(event).path(name).asText());
    }
    return values;
  }

  private ObjectNode listed(CounterDefinition counter) {
    boolean distinct = counter.aggregation() == Aggregation.DISTINCT;
    ObjectNode listed =
        Json.object()
            .put("name", counter.name())
            .put("eventType", counter.eventType())
            .put("template", counter.template().toString())
            .put("each", counter.each())
            .put("distinctField", distinct ? counter.valueField() : null);
    ObjectNode fields = listed.putObject("fields");
    ArrayNode filterFields = listed.putArray("filterFields");
    counter.template().fields().forEach(field -> fields.put(field, "text"));
    for (Condition condition : counter.filter()) {
      fields.put(condition.field(), "text");
      filterFields.add(condition.field());
    }
    if (distinct) {
      fields.put(counter.valueField(), "text");
    }
    counter.numberFields().forEach(field -> fields.put(field, "number"));
    counter.numberFields().forEach(listed.putArray("valueFields")::add);
    listed.set("filter", FilterJson.write(counter.filter()));
    listed.set("defaults", DefaultsJson.write(counter.defaults()));
    return listed.remove(unlisted);
  }
}
