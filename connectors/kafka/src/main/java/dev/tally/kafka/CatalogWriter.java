package dev.tally.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.counter.CounterRecord;
import dev.tally.counter.Erasure;
import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Appends to the counters topic, keyed by the counter or the erasure, so that compaction keeps the
 * newest.
 */
public final class CatalogWriter implements AutoCloseable {
  /**
   * What Tally writes to the topic. Each kind has a header, whose value names the author. Only a
   * counter and an erasure have a value: the others pass between config jobs. A release passes over
   * the kinds that it does not know.
   */
  enum Kind {
    COUNTER("tally.catalog"),
    ERASURE("tally.erasure"),
    QUESTION("tally.job.question"),
    ANSWER("tally.job.answer");

    private final String header;

    Kind(String header) {
      this.header = header;
    }

    /** Null for a record that Tally did not write. */
    static @Nullable Kind of(ConsumerRecord<byte[], byte[]> record) {
      return Arrays.stream(values())
          .filter(kind -> record.headers().lastHeader(kind.header) != null)
          .findFirst()
          .orElse(null);
    }

    /** Empty in the first release's records. */
    String author(ConsumerRecord<byte[], byte[]> record) {
      byte[] author = record.headers().lastHeader(header).value();
      return author == null ? "" : new String(author, UTF_8);
    }
  }

  private final Producer<byte[], byte[]> producer;
  private final String topic;
  private final String author;

  public CatalogWriter(Settings.Kafka kafka) {
    this(kafka, "");
  }

  CatalogWriter(Settings.Kafka kafka, String author) {
    producer = KafkaClients.producer(kafka);
    topic = Topics.counters(kafka);
    this.author = author;
  }

  /** Gives the record's offset, once Kafka has acknowledged it. */
  public long write(CounterRecord counter) throws ExecutionException, InterruptedException {
    return send(Kind.COUNTER, String.valueOf(counter.id()), counter.toJson().getBytes(UTF_8));
  }

  /** Gives the record's offset. Compaction removes its values once its forgotten form follows. */
  public long write(Erasure erasure) throws ExecutionException, InterruptedException {
    return send(Kind.ERASURE, "erasure." + erasure.id(), erasure.toJson().getBytes(UTF_8));
  }

  long say(Kind kind) throws ExecutionException, InterruptedException {
    return send(kind, kind.header, null);
  }

  private long send(Kind kind, String key, byte @Nullable [] value)
      throws ExecutionException, InterruptedException {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(topic, 0, key.getBytes(UTF_8), value);
    record.headers().add(kind.header, author.getBytes(UTF_8));
    return producer.send(record).get().offset();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
