package dev.tally.it.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.it.Servers;
import dev.tally.kafka.RejectWriter;
import dev.tally.kafka.RejectedEvent;
import dev.tally.kafka.RejectedTail;
import dev.tally.kafka.TopicInspector;
import dev.tally.kafka.Topics;
import dev.tally.record.RecordContent;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import dev.tally.store.Warning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Topics that are missing, or have the wrong cleanup policy. */
class TopicFaultsIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final String prefix = Servers.uniqueName("faults");
  private final String source = prefix + ".orders";
  private final Settings settings =
      SettingsLoader.load(null, Servers.kafkaVariables(prefix))
          .with("sources", Map.of("orders", Map.of("topic", source, "type", "order")));

  @AutoClose private final Admin admin = Admin.create(Map.of("bootstrap.servers", Servers.kafka()));

  @AutoClose private final TopicInspector inspector = new TopicInspector(settings);

  @Test
  void eachFaultOfATopicHasItsWarning() throws Exception {
    assertWarned("missing_topic", "missing_topic", "missing_topic");
    Topics.migrate(settings.kafka());
    assertWarned();

    var keyed =
        new NewTopic(source, 1, (short) 1).configs(Map.of("cleanup.policy", "compact,delete"));
    admin.createTopics(List.of(keyed)).all().get();
    assertWarned("compacted_source");
    assertThat(inspector.inspect().get(0).message()).contains(source);

    Servers.setCleanupPolicy(admin, prefix + ".rejected", "compact");
    Servers.setCleanupPolicy(admin, prefix + ".counters", "compact,delete");
    assertWarned("compacted_source", "compacted_rejects", "expiring_counters");

    admin.deleteTopics(List.of(source, prefix + ".rejected")).all().get();
    assertWarned("missing_topic", "expiring_counters");
  }

  @Test
  void rejectsThatKafkaRefusesAreKeptUntilItTakesThem() throws Exception {
    String topic = Topics.rejected(settings.kafka());
    var refusing = new NewTopic(topic, 1, (short) 1).configs(Map.of("cleanup.policy", "compact"));
    admin.createTopics(List.of(refusing)).all().get();
    List<String> origins = IntStream.range(0, 100).mapToObj(i -> "t-0@" + i).toList();
    List<String> heard = new ArrayList<>();

    try (RejectWriter writer =
        new RejectWriter(
            settings.kafka(),
            reason -> {
              heard.add(reason);
              Servers.setCleanupPolicy(admin, topic, "delete");
            },
            () -> heard.add("cleared"))) {
      for (String origin : origins) {
        writer.write(
            new RejectedEvent("bad_time", "", origin, null, RecordContent.of(new byte[1]), false));
      }
      writer.flush();
    }

    assertThat(heard).endsWith("cleared").first().asString().contains("cannot write to " + topic);
    assertThat(
            RejectedTail.search(settings.kafka(), (any, at) -> true, 1_000).orElseThrow().entries())
        .map(found -> found.origin())
        .containsExactlyInAnyOrderElementsOf(origins);
  }

  private void assertWarned(String... codes) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> assertThat(inspector.inspect()).map(Warning::code).containsExactly(codes));
  }
}
