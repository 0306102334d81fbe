package dev.tally.kafka;

import dev.tally.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Writes to the rejected topic. A reject that is too large for the topic is cut and sent again, so
 * that no event can fail the job in a loop. Call it from one thread.
 */
public final class RejectWriter implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;
  private final String topic;
  private final Queue<RejectedEvent> cutToFit = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Exception failure;

  public RejectWriter(Settings.Kafka kafka) {
    producer = KafkaClients.producer(kafka);
    topic = Topics.rejected(kafka);
  }

  public void write(RejectedEvent reject) throws IOException {
    send(reject);
    catchUp();
  }

  /** Returns once Kafka has acknowledged every reject so far. */
  public void flush() throws IOException {
    do {
      producer.flush();
    } while (catchUp());
  }

  private boolean catchUp() throws IOException {
    if (failure != null) {
      throw new IOException("Cannot write to " + topic, failure);
    }
    boolean resent = false;
    for (RejectedEvent cut = cutToFit.poll(); cut != null; cut = cutToFit.poll()) {
      send(cut);
      resent = true;
    }
    return resent;
  }

  private void send(RejectedEvent reject) {
    var unused =
        producer.send(
            reject.toRecord(topic),
            (stored, error) -> {
              if (error instanceof RecordTooLargeException && !reject.truncated()) {
                cutToFit.add(reject.cut());
              } else if (error != null) {
                failure = error;
              }
            });
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
