package dev.tally.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.counter.CounterRecord;
import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Appends to the counters topic, keyed by counter id so that compaction keeps the newest. */
public final class CatalogWriter implements AutoCloseable {
  private static final String MARK = "tally.catalog";

  private final Producer<byte[], byte[]> producer;
  private final String topic;

  public CatalogWriter(Settings.Kafka kafka) {
    producer = KafkaClients.producer(kafka);
    topic = Topics.counters(kafka);
  }

  /** Returns once Kafka has acknowledged the record. */
  public void write(CounterRecord counter) throws ExecutionException, InterruptedException {
    byte[] key = String.valueOf(counter.id()).getBytes(UTF_8);
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(topic, 0, key, counter.toJson().getBytes(UTF_8));
    record.headers().add(MARK, new byte[0]);
    producer.send(record).get();
  }

  static boolean wrote(ConsumerRecord<byte[], byte[]> record) {
    return record.headers().lastHeader(MARK) != null;
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
