package dev.tally.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.cli.TallyCommand;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterWarnings;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** The demo's counters, events and suggestions fit one another. */
class DemoTest {
  private static final long NOW = 1_760_000_000;

  private final List<Counter> counters = new ArrayList<>();

  DemoTest() throws IOException {
    for (JsonNode counter : Demo.counters()) {
      counters.add(Counter.of(counters.size() + 1, CounterJson.read(counter)));
    }
  }

  @Test
  void everyCounterCountsAndNothingIsRejected() {
    EventDecoder decoder = new EventDecoder(Catalog.of(counters), null);
    Set<Counter> fed = new HashSet<>();
    List<byte[]> events = new ArrayList<>(DemoWeather.between(NOW - 2 * 86_400, NOW));
    events.addAll(DemoUsage.between(NOW - 86_400, NOW));
    events.addAll(new DemoCards(NOW - 60).between(NOW - 60, NOW));
    for (byte[] event : events) {
      DecodedEvent decoded = decoder.decode(event, NOW * 1_000, null, NOW);
      assertThat(decoded.rejects()).isEmpty();
      decoded.increments().forEach(increment -> fed.add(increment.counter()));
    }
    assertThat(fed).containsAll(counters);
    for (Counter counter : counters) {
      assertThat(CounterWarnings.of(counter.definition())).isEmpty();
      assertThat(counters.stream().filter(other -> !other.equals(counter)))
          .allMatch(other -> counter.definition().conflictWith(other.definition()) == null);
    }
  }

  @Test
  void oneCardReachesTheThresholdAtOnceAndAnotherAfterEachStartAndMinute() throws IOException {
    List<String> first = cardsThatTrip(NOW, 10);

    assertThat(first).hasSize(1);
    assertThat(cardsThatTrip(NOW + 30, 10)).hasSize(1).doesNotContainAnyElementsOf(first);
    assertThat(cardsThatTrip(NOW, 600)).hasSize(10);
  }

  @Test
  void swipesAreTheSameHoweverTheTimeIsCutAndFewAfterALongGap() {
    DemoCards cards = new DemoCards(NOW);
    List<byte[]> pieces = new ArrayList<>(cards.between(NOW, NOW + 3));
    pieces.addAll(cards.between(NOW + 3, NOW + 90));

    assertThat(pieces).containsExactlyElementsOf(cards.between(NOW, NOW + 90));
    assertThat(cards.between(NOW, NOW + 30 * 86_400)).hasSize(660);
  }

  @Test
  void readingsAreTheSameHoweverTheTimeIsCut() {
    long reading = NOW / 86_400 * 86_400;
    List<byte[]> pieces = new ArrayList<>(DemoUsage.between(reading - 86_400, reading));
    pieces.addAll(DemoUsage.between(reading, reading + 1));
    pieces.addAll(DemoUsage.between(reading + 1, reading + 60));

    assertThat(pieces)
        .hasSize(5 * 18)
        .containsExactlyElementsOf(DemoUsage.between(reading - 86_400, reading + 60));
  }

  private static List<String> cardsThatTrip(long startSecond, int seconds) throws IOException {
    int threshold = Demo.counters().findValue("atLeast").path(0).asInt();
    Map<String, Integer> swipes = new HashMap<>();
    for (byte[] event : new DemoCards(startSecond).between(startSecond, startSecond + seconds)) {
      swipes.merge(Json.MAPPER.readTree(event).at("/data/card").asText(), 1, Integer::sum);
    }
    return swipes.keySet().stream().filter(card -> swipes.get(card) >= threshold).toList();
  }

  @Test
  void aSuggestionNamesACounterAndItsFieldsAndAnUnusualAddress() {
    assertThat(Demo.suggestions("http://127.0.0.1:8080")).doesNotContain("--url");
    assertThat(Demo.suggestions("http://127.0.0.1:9").lines())
        .isNotEmpty()
        .allSatisfy(
            line -> {
              String[] words = line.substring(line.indexOf("totals")).split(" ", -1);
              ParseResult totals =
                  new CommandLine(TallyCommand.class).parseArgs(words).subcommand();
              List<String> groupBy = totals.matchedOptionValue("--group-by", List.of());
              assertThat(totals.matchedOptionValue("--url", "")).isEqualTo("http://127.0.0.1:9");
              assertThat(counters)
                  .filteredOn(counter -> counter.name().equals(words[1]))
                  .flatMap(counter -> counter.definition().template().fields())
                  .contains(groupBy.get(0).split(",", -1));
            });
  }
}
