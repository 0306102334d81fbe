package dev.tally.bench;

import dev.tally.kafka.Topics;
import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Publishes to a run's topic. Events wait in an open transaction, where no contender can see them,
 * so the topic is full and the job is running before the clock starts.
 */
final class Feed implements AutoCloseable {
  private static final int RUN_TO_ONE_PARTITION = 64;

  private final Settings settings;
  private final String topic;
  private final KafkaProducer<byte[], byte[]> held;
  private @Nullable KafkaProducer<byte[], byte[]> live;
  private boolean holding;
  private long sent;

  Feed(Settings settings) {
    this.settings = settings;
    topic = Topics.events(settings.kafka());
    held =
        producer(
            Map.of(
                "transactional.id",
                topic,
                "transaction.timeout.ms",
                600_000,
                "batch.size",
                512 << 10,
                "linger.ms",
                200));
    held.initTransactions();
  }

  long sent() {
    return sent;
  }

  void hold(int count, Supplier<byte[]> events) {
    if (!holding) {
      held.beginTransaction();
      holding = true;
    }
    for (int i = 0; i < count; i++) {
      send(held, sent / RUN_TO_ONE_PARTITION, events.get());
    }
    held.flush();
  }

  /** Makes all that is held visible at once. It fails if any of it was not written. */
  void release() {
    held.commitTransaction();
    holding = false;
  }

  /** Sends at once. Events of one lane keep their order. */
  void publish(long lane, byte[] event) {
    if (live == null) {
      live = producer(Map.of("batch.size", 128 << 10));
    }
    send(live, lane, event);
  }

  /** A lost event shows in the totals. */
  private void send(KafkaProducer<byte[], byte[]> producer, long lane, byte[] event) {
    var unused =
        producer.send(
            new ProducerRecord<>(topic, (int) (lane % settings.kafka().partitions()), null, event));
    sent++;
  }

  private KafkaProducer<byte[], byte[]> producer(Map<String, Object> tuning) {
    Map<String, Object> config = new HashMap<>(tuning);
    config.putAll(BenchServers.kafkaProperties(settings));
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  @Override
  public void close() {
    held.close(Duration.ZERO);
    if (live != null) {
      live.close(Duration.ZERO);
    }
  }
}
