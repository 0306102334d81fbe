package dev.tally.it.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the present code to a release that never was, and that differs from it in one way. */
class SettingPromisesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "kafka.retries: accepts an int",
        "kafka.partitions: accepts text",
        "kafka.partitions: defaults to \"8\"",
        "kafka.partitions: has no default",
        "kafka.partitions: is set by TALLY_PARTITIONS",
        "store.tls: accepts the choice preferred",
        "sources.orders.start: is \"latest\" in the sample",
      })
  void aLostPromiseBreaks(String promise) throws IOException {
    List<String> released = Files.readAllLines(Release.first().settings());
    assertThat(released).doesNotContain(promise);
    assertThat(Promises.broken(List.of(promise), SettingPromises.given(Release.first().sample())))
        .containsExactly("No longer true: " + promise);
  }

  @Test
  void aSampleThatNoLongerLoadsBreaks(@TempDir Path folder) throws IOException {
    String sample = Files.readString(Release.first().sample()).replace("idField", "keyField");
    assertThatThrownBy(
            () -> SettingPromises.given(Files.writeString(folder.resolve("a.yaml"), sample)))
        .hasMessageContaining("sources.orders.keyField is not a setting");
  }

  @Test
  void aNewSettingPasses() throws IOException {
    List<String> current = SettingPromises.given(Release.first().sample());
    List<String> released = current.stream().filter(line -> !line.startsWith("query.")).toList();
    assertThat(released).hasSizeLessThan(current.size());
    assertThat(Promises.broken(released, current)).isEmpty();
  }
}
