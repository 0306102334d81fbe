package dev.tally.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The benchmark is worth only as much as its checks of the contenders. */
class ChecksTest {
  @Test
  void theTrueTotalsAreThoseOfTheEventsWithoutTheirRepeats() throws IOException {
    Events events = new Events(Workload.IDS);
    Set<String> ids = new HashSet<>();
    Map<String, Long> totals = new HashMap<>();
    for (int i = 0; i < 5_000; i++) {
      JsonNode event = Json.MAPPER.readTree(events.next());
      JsonNode data = event.path("data");
      if (ids.add(event.path("id").asText())) {
        totals.merge("user:" + data.path("user"), 1L, Long::sum);
        totals.merge("page:" + data.path("page"), data.path("bytes").asLong(), Long::sum);
        totals.merge("city:" + data.path("city"), 1L, Long::sum);
      }
    }
    assertThat(ids).hasSizeBetween(4_700, 4_900);
    events.check("It", totals);

    totals.put("stray:1", 1L);
    assertThatThrownBy(() -> events.check("It", totals)).hasMessageContaining("keys");
    totals.merge("user:0", 1L, Long::sum);
    assertThatThrownBy(() -> events.check("It", totals)).hasMessageContaining("user:0");
  }

  @Test
  void aWrongOrMissingValueFailsTheRunAndAnErrorOnlyTheRequest() {
    CheckedCall call = new CheckedCall(new byte[0], List.of(new long[] {7, 0}));

    assertThat(call.isAnsweredBy("[{\"value\":7},{\"value\":0}]")).isTrue();
    assertThat(call.isAnsweredBy("[{\"value\":7},{\"error\":{}}]")).isFalse();
    assertThatThrownBy(() -> call.isAnsweredBy("[{\"value\":7},{\"value\":1}]"))
        .hasMessageContaining("wrong totals");
    assertThatThrownBy(() -> call.isAnsweredBy("[{\"value\":7}]"))
        .hasMessageContaining("wrong totals");
  }

  @Test
  void eachRoundStartsWithAnotherContender() throws Exception {
    List<String> turns = new ArrayList<>();
    Map<String, Repeats> samples =
        Repeats.interleaved(
            List.of("a", "b"),
            3,
            contender -> {
              turns.add(contender);
              return turns.size();
            });

    assertThat(turns).containsExactly("a", "b", "b", "a", "a", "b");
    assertThat(samples.get("a").values()).containsExactly(1.0, 4.0, 5.0);
    assertThat(samples.get("b").median()).isEqualTo(3);
  }
}
