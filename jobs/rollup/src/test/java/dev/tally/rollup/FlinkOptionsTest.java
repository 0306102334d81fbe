package dev.tally.rollup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.settings.Settings;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;

class FlinkOptionsTest {
  @Test
  void everyOptionThatWouldBreakExactnessIsNamed() {
    Map<String, String> cluster =
        Map.of(
            "execution.checkpointing.mode", "AT_LEAST_ONCE",
            "execution.checkpointing.unaligned.enabled", "true",
            "execution.checkpointing.externalized-checkpoint-retention", "DELETE_ON_CANCELLATION",
            "pipeline.jobvertex-parallelism-overrides", "abc:2",
            "pipeline.max-parallelism", "128");
    assertThatThrownBy(() -> over(cluster))
        .hasMessageContainingAll(cluster.keySet().toArray(String[]::new));
  }

  @Test
  void theClusterKeepsItsSayOnTheRest() {
    assertThat(over(Map.of())).containsEntry("state.backend.type", "rocksdb");
    assertThat(over(Map.of("state.backend.type", "hashmap")))
        .containsEntry("state.backend.type", "hashmap");
  }

  private static Map<String, String> over(Map<String, String> cluster) {
    return FlinkOptions.over(Configuration.fromMap(cluster), Settings.DEFAULTS.rollup()).toMap();
  }
}
