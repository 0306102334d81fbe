package dev.tally.kafka;

import dev.tally.settings.Settings;
import dev.tally.store.OffsetRange;
import dev.tally.store.PartitionSurvey;
import dev.tally.store.SourcePartition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks Kafka which partitions exist and which offsets they hold. Thread-safe and non-blocking. */
public final class OffsetLookup implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 3_000;
  static final String NO_RIGHTS =
      "Kafka denies access to it. Grant Tally's login Describe and Read on the topic.";
  private static final String NO_LEADER = "it has no leader that answers. Bring its brokers back.";

  /**
   * How far back some topics reach.
   *
   * @param whole no record has been dropped from them
   * @param oldestSecond the earliest timestamp of a partition's first record, if there is one
   */
  public record HeldPast(boolean whole, @Nullable Long oldestSecond) {}

  private final Admin admin;

  public OffsetLookup(Settings.Kafka kafka) {
    admin = KafkaClients.admin(kafka);
  }

  /** The offsets of a {@link #survey}. It fails unless every partition answers. */
  public CompletableFuture<Map<SourcePartition, OffsetRange>> of(Collection<String> topics) {
    return survey(topics)
        .thenApply(
            survey -> {
              if (!survey.troubledTopics().isEmpty()) {
                throw new KafkaException(String.join(" ", survey.troubles()));
              }
              return survey.held();
            });
  }

  /**
   * The offsets, no older than this call. An end is the high watermark, so it lies beyond every
   * acknowledged record, those of open transactions too. It fails only if Kafka as a whole does.
   */
  public CompletableFuture<PartitionSurvey> survey(Collection<String> topics) {
    var survey =
        new PartitionSurvey(
            new ConcurrentHashMap<>(), new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
    Set<SourcePartition> led = ConcurrentHashMap.newKeySet();
    DescribeTopicsOptions options = new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS);
    List<CompletableFuture<?>> described = new ArrayList<>();
    admin
        .describeTopics(topics, options)
        .topicNameValues()
        .forEach(
            (topic, answer) ->
                described.add(
                    future(answer)
                        .thenAccept(found -> sort(found, led, survey))
                        .exceptionally(failure -> excuse(topic, failure, survey))));
    return all(described)
        .thenCompose(unused -> addOffsets(led, survey))
        .thenApply(unused -> survey);
  }

  /** It fails unless every partition answers. */
  public CompletableFuture<HeldPast> heldPast(Collection<String> topics) {
    return of(topics)
        .thenCompose(
            held ->
                future(offsets(held.keySet(), OffsetSpec.forTimestamp(0)).all())
                    .thenApply(
                        firsts ->
                            new HeldPast(
                                held.values().stream().allMatch(range -> range.start() == 0),
                                firsts.values().stream()
                                    .filter(first -> first.offset() >= 0)
                                    .map(first -> first.timestamp() / 1000)
                                    .min(Long::compare)
                                    .orElse(null))));
  }

  static TopicPartition address(SourcePartition partition) {
    return new TopicPartition(partition.topic(), partition.index());
  }

  /** A question to a partition without a leader would wait out its whole time. */
  private static void sort(
      TopicDescription topic, Set<SourcePartition> led, PartitionSurvey survey) {
    for (TopicPartitionInfo info : topic.partitions()) {
      var partition =
          new SourcePartition(topic.name(), topic.topicId().toString(), info.partition());
      if (info.leader() == null || info.leader().isEmpty()) {
        survey.silent().put(partition, NO_LEADER);
      } else {
        led.add(partition);
      }
    }
  }

  private static @Nullable Void excuse(String topic, Throwable failure, PartitionSurvey survey) {
    if (failure.getCause() instanceof TopicAuthorizationException) {
      survey.refused().put(topic, NO_RIGHTS);
    } else if (!(failure.getCause() instanceof UnknownTopicOrPartitionException)) {
      throw new CompletionException(failure.getCause());
    }
    return null;
  }

  private CompletableFuture<Void> addOffsets(
      Set<SourcePartition> partitions, PartitionSurvey survey) {
    ListOffsetsResult starts = offsets(partitions, OffsetSpec.earliest());
    ListOffsetsResult ends = offsets(partitions, OffsetSpec.latest());
    List<CompletableFuture<?>> answers = new ArrayList<>();
    for (SourcePartition at : partitions) {
      answers.add(
          future(starts.partitionResult(address(at)))
              .thenAcceptBoth(
                  future(ends.partitionResult(address(at))),
                  (start, end) ->
                      survey.held().put(at, new OffsetRange(start.offset(), end.offset())))
              .exceptionally(
                  failure -> {
                    boolean denied = failure.getCause() instanceof TopicAuthorizationException;
                    survey.silent().put(at, denied ? NO_RIGHTS : NO_LEADER);
                    return null;
                  }));
    }
    return all(answers);
  }

  private ListOffsetsResult offsets(Set<SourcePartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    partitions.forEach(partition -> wanted.put(address(partition), which));
    return admin.listOffsets(wanted, new ListOffsetsOptions().timeoutMs(TIMEOUT_MILLIS));
  }

  private static <T> CompletableFuture<T> future(KafkaFuture<T> answer) {
    return answer.toCompletionStage().toCompletableFuture();
  }

  private static CompletableFuture<Void> all(List<CompletableFuture<?>> answers) {
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
