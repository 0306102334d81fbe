package dev.tally.service.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterRecord;
import dev.tally.kafka.RejectedEvent;
import dev.tally.record.NamedBytes;
import dev.tally.record.RecordContent;
import dev.tally.settings.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StrayRejectsTest {
  private static final Instant CREATED = Instant.ofEpochSecond(100);
  private static final String EVENTS = "tally.events";
  private static final Catalog COUNTERS =
      Catalog.EMPTY.with(
          List.of(
              entry(1, "rides", ", 'eventType': 'ride', 'backfill': false"),
              entry(2, "walks", ", 'eventType': 'walk', 'backfill': true"),
              entry(3, "keyed", "")));
  private static final Settings SETTINGS =
      Settings.DEFAULTS.with(
          "sources",
          Map.of(
              "fixed", Map.of("topic", "all-rides", "type", "ride"),
              "mixed", Map.of("topic", "mixed", "typeField", "meta.kind")));

  @Test
  void anEventIsMeantForTheCountersOfItsType() {
    assertThat(meantFor(EVENTS, "{'time': 'noon', 'type': 'ride'}")).containsExactly("rides");
    assertThat(meantFor(EVENTS, "{'type': 'swim', 'key': 'rides:a'}")).isEmpty();
    assertThat(meantFor(EVENTS, "{'type': 7, 'id': []}")).isEmpty();
  }

  @Test
  void brokenJsonGoesByWhatCanBeReadOfIt() {
    assertThat(meantFor(EVENTS, "{'data': {'type': 'ride'}, 'type': 'walk', 'km': "))
        .containsExactly("walks");
    for (String event : List.of("", "no JSON", "[1]", "{}", "{'type': {}}", "{'type': 'wal")) {
      assertThat(meantFor(EVENTS, event)).as(event).containsExactly("rides", "walks", "keyed");
    }
  }

  @Test
  void aDirectKeyGoesByTheTemplates() {
    assertThat(meantFor(EVENTS, "{'key': 'walks:a', 'time': 'noon'}")).containsExactly("walks");
    assertThat(meantFor(EVENTS, "{'key': 'rides:a:b'}")).containsExactly("rides", "keyed");
    assertThat(meantFor(EVENTS, "{'key': 'kyed:a'}")).containsExactly("keyed");
  }

  @Test
  void headersAndSourcesTellTheTypeToo() {
    assertThat(meantFor(EVENTS, "{'type': 'ride'}", header("ce_type", "walk")))
        .containsExactly("walks");
    assertThat(meantFor(EVENTS, "{broken", header("ce_type", "walk"))).containsExactly("walks");
    assertThat(meantFor(EVENTS, "\0\1", header("tally.json", "{\"type\": \"walk\"}")))
        .containsExactly("walks");
    assertThat(meantFor("all-rides", "no JSON")).containsExactly("rides");
    assertThat(meantFor("mixed", "{'type': 'ride', 'meta': {'kind': 'walk'}}"))
        .containsExactly("walks");
    assertThat(meantFor("mixed", "{'type': 'ride'}")).containsExactly("rides", "walks");
  }

  @Test
  void whatCameBeforeACounterConcernsOnlyOneThatBackfills() {
    var reject =
        new RejectedEvent(
            "malformed_event", "", "t-0@1", null, RecordContent.of(new byte[1]), false);
    assertThat(meantFor(reject, CREATED.minusSeconds(1))).containsExactly("walks");
  }

  @Test
  void aCountersOwnRejectIsNoStray() {
    var reject =
        new RejectedEvent("bad_field", "", "t-0@1", "rides", RecordContent.of(new byte[1]), false);
    assertThat(meantFor(reject, CREATED)).isEmpty();
  }

  private static List<String> meantFor(String topic, String event, NamedBytes... headers) {
    var content =
        new RecordContent(null, event.replace('\'', '"').getBytes(UTF_8), List.of(headers));
    return meantFor(
        new RejectedEvent("bad_time", "", topic + "-0@1", null, content, false), CREATED);
  }

  private static List<String> meantFor(RejectedEvent reject, Instant at) {
    return Stream.of("rides", "walks", "keyed")
        .filter(name -> new StrayRejects(COUNTERS, name, SETTINGS::sourceOf).mayBeMeant(reject, at))
        .toList();
  }

  private static NamedBytes header(String name, String value) {
    return new NamedBytes(name, value.getBytes(UTF_8));
  }

  private static Catalog.Entry entry(int id, String name, String more) {
    var definition = MemoryStore.counter(id, name, "count", more).definition();
    return new Catalog.Entry(
        new CounterRecord(id, definition, null, false, "", CREATED.getEpochSecond()), 1);
  }
}
