package dev.tally.kafka;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.settings.Settings;
import dev.tally.store.OffsetRange;
import dev.tally.store.SourcePartition;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks Kafka which partitions exist and which offsets they hold. Thread-safe and non-blocking. */
public final class OffsetLookup implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 3_000;

  private final Admin admin;

  public OffsetLookup(Settings.Kafka kafka) {
    admin = KafkaClients.admin(kafka);
  }

  /**
   * The offsets, no older than this call. An end is the high watermark, so it lies beyond every
   * acknowledged record, those of open transactions too. A topic that does not exist is left out.
   */
  public CompletableFuture<Map<SourcePartition, OffsetRange>> of(Collection<String> topics) {
    DescribeTopicsOptions options = new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS);
    return admin.describeTopics(topics, options).topicNameValues().values().stream()
        .map(OffsetLookup::partitions)
        .reduce(
            completedFuture(Stream.empty()), (all, more) -> all.thenCombine(more, Stream::concat))
        .thenCompose(found -> offsetRanges(found.toList()));
  }

  static TopicPartition address(SourcePartition partition) {
    return new TopicPartition(partition.topic(), partition.index());
  }

  private static CompletableFuture<Stream<SourcePartition>> partitions(
      KafkaFuture<TopicDescription> topic) {
    return topic.toCompletionStage().toCompletableFuture().handle(OffsetLookup::partitions);
  }

  private static Stream<SourcePartition> partitions(
      TopicDescription found, @Nullable Throwable failure) {
    if (failure instanceof UnknownTopicOrPartitionException) {
      return Stream.empty();
    }
    if (failure != null) {
      throw new CompletionException(failure);
    }
    return found.partitions().stream()
        .map(p -> new SourcePartition(found.name(), found.topicId().toString(), p.partition()));
  }

  private CompletableFuture<Map<SourcePartition, OffsetRange>> offsetRanges(
      List<SourcePartition> partitions) {
    return offsets(partitions, OffsetSpec.earliest())
        .thenCombine(
            offsets(partitions, OffsetSpec.latest()),
            (starts, ends) -> {
              Map<SourcePartition, OffsetRange> offsetRanges = new HashMap<>();
              for (SourcePartition partition : partitions) {
                ListOffsetsResultInfo start = starts.get(address(partition));
                ListOffsetsResultInfo end = ends.get(address(partition));
                if (start == null || end == null) {
                  throw new IllegalStateException("Kafka gave no offsets for " + partition);
                }
                offsetRanges.put(partition, new OffsetRange(start.offset(), end.offset()));
              }
              return offsetRanges;
            });
  }

  private CompletableFuture<Map<TopicPartition, ListOffsetsResultInfo>> offsets(
      List<SourcePartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    partitions.forEach(partition -> wanted.put(address(partition), which));
    ListOffsetsOptions options = new ListOffsetsOptions().timeoutMs(TIMEOUT_MILLIS);
    return admin.listOffsets(wanted, options).all().toCompletionStage().toCompletableFuture();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
