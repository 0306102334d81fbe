package dev.tally.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.json.Json;
import dev.tally.mysql.CounterRow;
import dev.tally.stack.DataFolder;
import dev.tally.store.InputPosition;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What of a release's {@link Sample} can be checked with no server. */
@ParameterizedClass
@MethodSource("dev.tally.it.upgrade.Release#all")
class SampleTest {
  private static final Pattern POSITION = Pattern.compile("'(\\{\"format\".*?})'");

  private final Sample sample;

  SampleTest(Release release) {
    sample = release.sample();
  }

  @Test
  void releasedMigrationsAreUnchanged() throws Exception {
    List<Sample.Migration> migrations = sample.read(Sample.MIGRATIONS, Sample.Migration.class);
    assertThat(migrations).isNotEmpty();
    for (Sample.Migration released : migrations) {
      try (InputStream now = CounterRecord.class.getResourceAsStream(released.resource())) {
        assertThat(now).as(released.resource()).isNotNull();
        assertThat(Sample.Migration.of(released.resource(), now.readAllBytes()))
            .as("A released migration has run on users' servers. Add a new one instead")
            .isEqualTo(released);
      }
    }
  }

  @Test
  void recordsOfTheCountersTopicAreWrittenBackToTheSameBytes() throws IOException {
    assertThat(sample.read(Sample.COUNTERS_TOPIC, TopicRecord.class))
        .isNotEmpty()
        .allSatisfy(
            stored ->
                assertThat(CounterRecord.fromJson(stored.value()).toJson())
                    .isEqualTo(stored.value()));
  }

  /** Otherwise an upgrade would show every counter as edited, and as pending until then. */
  @Test
  void eachMySqlRowGivesTheRevisionAndTheDefinitionOnTheTopic() throws IOException {
    Map<String, JsonNode> newest = new HashMap<>();
    for (TopicRecord stored : sample.read(Sample.COUNTERS_TOPIC, TopicRecord.class)) {
      newest.put(stored.key(), Json.MAPPER.readTree(stored.value()));
    }
    assertThat(sample.read(Sample.MYSQL_ROWS, Sample.SqlRow.class))
        .filteredOn(stored -> stored.table().equals("counters"))
        .isNotEmpty()
        .allSatisfy(
            stored -> {
              CounterRow row = CounterRow.from(name -> column(stored, name), null);
              JsonNode record = newest.get(String.valueOf(row.id()));
              assertThat(row.revision()).isEqualTo(record.path("revision").asText());
              if (!record.hasNonNull("error")) {
                assertThat(CounterJson.stored(CounterJson.write(row.definition())))
                    .hasToString(record.path("definition").toString());
              }
            });
  }

  @Test
  void positionsInTheStoreAreWrittenBackToTheSameBytes() throws IOException {
    String keyspace = String.join("\n", sample.lines(Sample.KEYSPACE));
    assertThat(POSITION.matcher(keyspace).results().map(found -> found.group(1)))
        .isNotEmpty()
        .allSatisfy(
            stored -> assertThat(InputPosition.fromJson(stored).toJson()).isEqualTo(stored));
  }

  @Test
  void theDataFolderIsClaimedAndItsCheckpointFound(@TempDir Path copy) throws IOException {
    Files.copy(sample.data().path().resolve("tally-format"), copy.resolve("tally-format"));
    Files.createDirectory(copy.resolve("flink"));
    new DataFolder(copy).claim().close();
    assertThat(Sample.newestCheckpoint(sample.data())).isNotEmptyFile();
  }

  /** The value as the driver gives it. */
  private static Object column(Sample.SqlRow row, String name) throws IOException {
    JsonNode value = row.columns().get(name);
    if (value == null) {
      return null;
    }
    return name.endsWith("_at")
        ? LocalDateTime.parse(value.asText())
        : Json.MAPPER.treeToValue(value, Object.class);
  }
}
