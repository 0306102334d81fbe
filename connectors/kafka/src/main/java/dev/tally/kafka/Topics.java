package dev.tally.kafka;

import dev.tally.settings.Settings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;

/** Tally's topics: their names, and their creation. */
public final class Topics {
  private static final int MIGRATE_TIMEOUT_MILLIS = 30_000;

  private Topics() {}

  public static String events(Settings.Kafka kafka) {
    return kafka.topicPrefix() + ".events";
  }

  public static String rejected(Settings.Kafka kafka) {
    return kafka.topicPrefix() + ".rejected";
  }

  public static String counters(Settings.Kafka kafka) {
    return kafka.topicPrefix() + ".counters";
  }

  /** Every topic whose records are counted. */
  public static Set<String> counted(Settings settings) {
    Set<String> topics = new LinkedHashSet<>(List.of(events(settings.kafka())));
    settings.sources().values().forEach(source -> topics.add(source.topic()));
    return topics;
  }

  /** Creates the topics that are missing, and leaves the others as they are. */
  public static void migrate(Settings.Kafka kafka) throws InterruptedException {
    short replicas = (short) kafka.replicationFactor();
    Map<String, String> large =
        Map.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(KafkaClients.MAX_RECORD_BYTES));
    List<NewTopic> topics =
        List.of(
            new NewTopic(events(kafka), kafka.partitions(), replicas).configs(large),
            new NewTopic(rejected(kafka), 1, replicas).configs(large),
            new NewTopic(counters(kafka), 1, replicas)
                .configs(
                    Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT)));
    try (Admin admin = KafkaClients.admin(kafka)) {
      CreateTopicsOptions options = new CreateTopicsOptions().timeoutMs(MIGRATE_TIMEOUT_MILLIS);
      for (KafkaFuture<Void> created : admin.createTopics(topics, options).values().values()) {
        try {
          created.get();
        } catch (ExecutionException e) {
          if (!(e.getCause() instanceof TopicExistsException)) {
            throw new IllegalStateException(
                "Cannot create Tally's topics on Kafka at " + kafka.servers() + ": " + e.getCause(),
                e);
          }
        }
      }
    }
  }
}
