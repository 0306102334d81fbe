package dev.tally.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The benchmark is worth only as much as its checks of the contenders. */
class ChecksTest {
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
