package dev.tally.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bucket.Increment;
import dev.tally.bucket.LedgerLine;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorrectionDecodingTest {
  private static final long NOW = 1_750_000_000;

  private final EventDecoder decoder =
      new EventDecoder(Catalog.of(List.of(counter(1, true), counter(2, false))), null);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'type': 't', 'id': 'x', 'tallyaction': 'Void'} | must be void or amend",
        "{'type': 't', 'id': 'x', 'tallyaction': {}}     | is not plain text",
        "{'type': 't', 'tallyaction': 'void'}            | The void has no id",
        "{'key': 'c1:a', 'id': '', 'tallyaction': 'amend'} | The amend has no id"
      })
  void oneThatNamesNothingIsMalformedAndCountsNowhere(String event, String cause) {
    assertThat(decode(event).increments()).isEmpty();
    assertThat(decode(event).rejects()).containsExactly(decoder.check(bytes(event), NOW));
    assertThat(decode(event).rejects().get(0).message()).contains(cause);
  }

  @Test
  void aVoidNeedsNoTimeAndOnlyTheTopLevelMakesOne() {
    String event = "{'type': 't', 'source': 's', 'id': 'x', 'tallyaction': 'void', 'time': 'soon'}";

    assertThat(decoder.check(bytes(event), NOW)).isNull();
    assertThat(decode(event).correction().counters()).map(Counter::id).containsExactly(1);
    assertThat(EventIds.source(decode(event).identity())).isEqualTo("s");
    assertThat(EventIds.id(decode(event).identity())).isEqualTo("x");
    assertThat(decode("{'type': 't', 'k': 'a', 'data': {'tallyaction': 'void'}}").increments())
        .hasSize(2);
  }

  @Test
  void aDirectKeyCanBeCorrected() {
    assertThat(decode("{'key': 'c1:a', 'id': 'x', 'tallyaction': 'void'}").correction().kind())
        .isEqualTo(LedgerLine.Kind.VOID);
    assertThat(decode("{'key': 'c2:a', 'id': 'x', 'tallyaction': 'amend'}").rejects())
        .map(Reject::code)
        .containsExactly(RejectCode.NOT_ITEMIZED);
  }

  @Test
  void anIdTooLongForALineIsRefusedByItemizedCountersAlone() {
    String event = "{'type': 't', 'k': 'a', 'source': 's', 'id': '%s'}";

    assertThat(decode(event.formatted("x".repeat(1_023))).increments()).hasSize(2);
    DecodedEvent tooLong = decode(event.formatted("x".repeat(1_024)));
    assertThat(tooLong.increments()).map(Increment::key).containsExactly("c2:a");
    assertThat(tooLong.rejects())
        .map(reject -> reject.counter() + " " + reject.code())
        .containsExactly("c1 TOO_LARGE");
  }

  @Test
  void anEventWhoseLinesWouldRepeatItsIdPastAMebibyteIsRefused() {
    var json = CounterJson.write(counter(1, true).definition()).put("each", "k");
    var ofElements =
        new EventDecoder(Catalog.of(List.of(Counter.of(1, CounterJson.read(json)))), null);
    String event = "{'type': 't', 'id': '%s', 'k': [" + "1,".repeat(9_999) + "1]}";

    assertThat(
            ofElements
                .decode(bytes(event.formatted("x".repeat(100))), NOW * 1_000, null, NOW)
                .increments())
        .hasSize(10_000);
    DecodedEvent refused =
        ofElements.decode(bytes(event.formatted("x".repeat(110))), NOW * 1_000, null, NOW);
    assertThat(refused.increments()).isEmpty();
    assertThat(refused.rejects()).map(Reject::code).containsExactly(RejectCode.TOO_LARGE);
  }

  private DecodedEvent decode(String event) {
    return decoder.decode(bytes(event), NOW * 1_000, null, NOW);
  }

  private static byte[] bytes(String event) {
    return event.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
  }

  private static Counter counter(int id, boolean itemized) {
    var json = Json.object().put("name", "c" + id).put("template", "c" + id + ":{k}");
    return Counter.of(id, CounterJson.read(json.put("eventType", "t").put("itemized", itemized)));
  }
}
