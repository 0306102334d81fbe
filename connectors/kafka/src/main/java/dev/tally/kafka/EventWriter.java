package dev.tally.kafka;

import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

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
    List<Future<?>> sent = new ArrayList<>();
    try {
      for (byte[] event : events) {
        Future<?> acknowledged = producer.send(new ProducerRecord<>(topic, event));
        if (acknowledged.isDone()) {
          acknowledged.get(); // a send that failed at once may have blocked, and so would the rest
        }
        sent.add(acknowledged);
      }
      for (Future<?> acknowledged : sent) {
        acknowledged.get();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException("Cannot publish to " + topic + ": " + e.getCause(), e);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
