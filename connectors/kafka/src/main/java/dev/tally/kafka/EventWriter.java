package dev.tally.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Publishes to the events topic. */
public final class EventWriter implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;
  private final String topic;

  public EventWriter(Settings.Kafka kafka) {
    producer = KafkaClients.producer(kafka);
    topic = Topics.events(kafka);
  }

  /** Returns once Kafka has acknowledged every event. After a failure, some may have landed. */
  public void publish(List<byte[]> events) throws InterruptedException {
    CompletableFuture<Void> acknowledged = new CompletableFuture<>();
    publish(events, null, acknowledged);
    try {
      acknowledged.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("Cannot publish to " + topic + ": " + e.getCause(), e);
    }
  }

  /**
   * Hands the events to the producer, which blocks while its buffer is full or Kafka is unknown.
   *
   * @param counter the one counter that may take them, or null for all
   * @param acknowledged completes once Kafka has every event, or with the first failure. Once it
   *     has failed, by the caller's deadline too, no further event is handed over
   */
  public void publish(
      List<byte[]> events, @Nullable String counter, CompletableFuture<Void> acknowledged) {
    List<Header> headers =
        counter == null
            ? List.of()
            : List.of(new RecordHeader(RejectedEvent.COUNTER_HEADER, counter.getBytes(UTF_8)));
    AtomicInteger waiting = new AtomicInteger(events.size());
    Callback callback =
        (written, failure) -> {
          if (failure != null) {
            acknowledged.completeExceptionally(failure);
          } else if (waiting.decrementAndGet() == 0) {
            acknowledged.complete(null);
          }
        };
    if (events.isEmpty()) {
      acknowledged.complete(null);
    }
    try {
      for (int i = 0; i < events.size() && !acknowledged.isDone(); i++) {
        var record = new ProducerRecord<byte[], byte[]>(topic, null, null, events.get(i), headers);
        var unused = producer.send(record, callback);
      }
    } catch (KafkaException e) {
      acknowledged.completeExceptionally(e);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
