package dev.tally.kafka;

import dev.tally.kafka.KafkaClients.OnGap;
import dev.tally.record.RecordContent;
import dev.tally.settings.Settings;
import dev.tally.store.Obstacle;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Carries the store's refusal from a job that cannot write to the store at all. The rejected topic
 * is the one other place that the job may write and the service may read. An instance is the
 * reader, for one thread. Each call blocks.
 */
public final class ObstacleRecords implements AutoCloseable {
  private static final String CODE = "store_refused";
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Duration POLL = Duration.ofMillis(100);

  private final TopicPartition partition;
  private final Consumer<byte[], byte[]> consumer;

  public ObstacleRecords(Settings.Kafka kafka) {
    partition = new TopicPartition(Topics.rejected(kafka), 0);
    consumer = KafkaClients.consumer(kafka, OnGap.SKIP);
  }

  /** Whether a record of the rejected topic is one of these, and so no event. */
  public static boolean isOne(RejectedEvent record) {
    return record.code().equals(CODE);
  }

  public static void write(Settings.Kafka kafka, Obstacle obstacle)
      throws ExecutionException, InterruptedException {
    String topic = Topics.rejected(kafka);
    var like =
        new RejectedEvent(CODE, obstacle.reason(), "", null, RecordContent.of(new byte[0]), false);
    Producer<byte[], byte[]> producer = KafkaClients.producer(kafka);
    try {
      long millis = obstacle.at().toEpochMilli();
      var headers = like.toRecord(topic).headers();
      producer.send(new ProducerRecord<>(topic, 0, millis, null, new byte[0], headers)).get();
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  /** The newest since that time. Amid a flood of rejects, the newest that is reached in time. */
  public Optional<Obstacle> newestSince(Instant since) {
    try {
      if (consumer.partitionsFor(partition.topic(), PATIENCE).isEmpty()) {
        return Optional.empty();
      }
      consumer.assign(List.of(partition));
      OffsetAndTimestamp first =
          consumer
              .offsetsForTimes(Map.of(partition, since.toEpochMilli()), PATIENCE)
              .get(partition);
      if (first == null) {
        return Optional.empty();
      }
      consumer.seek(partition, first.offset());
      return readToEnd();
    } finally {
      consumer.assign(List.of());
    }
  }

  private Optional<Obstacle> readToEnd() {
    long end = consumer.endOffsets(List.of(partition), PATIENCE).getOrDefault(partition, 0L);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Optional<Obstacle> newest = Optional.empty();
    while (consumer.position(partition, PATIENCE) < end && System.nanoTime() - deadline < 0) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        RejectedEvent read = RejectedEvent.fromRecord(record);
        if (isOne(read)) {
          Instant at = Instant.ofEpochMilli(record.timestamp());
          newest = Optional.of(new Obstacle(Obstacle.Kind.STORE, at, read.message()));
        }
      }
    }
    return newest;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
