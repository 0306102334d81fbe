package dev.tally.kafka;

import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Writes to the rejected topic. A reject that is too large for the topic is cut and sent again, so
 * that no event can stop the job. While Kafka refuses for any other reason, a call waits and tries
 * again: a job that failed instead would pass a checkpoint at each restart, and look well. Call it
 * from one thread.
 */
public final class RejectWriter implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofSeconds(5);

  /** The producer's buffer counts bytes on the wire, and a header takes far more on the heap. */
  private static final long MAX_UNFLUSHED_WEIGHT = 32L << 20;

  private final Settings.Kafka kafka;
  private final String topic;
  private final Consumer<String> blocked;
  private final Runnable cleared;

  /** No more than the producer's buffer held, since no new reject is taken until this is empty. */
  private final Queue<RejectedEvent> toRepeat = new ConcurrentLinkedQueue<>();

  private Producer<byte[], byte[]> producer;
  private volatile @Nullable Exception failure;
  private long unflushedWeight;

  /**
   * {@code blocked} hears the cause of a wait, and {@code cleared} its end, on the caller's thread.
   */
  public RejectWriter(Settings.Kafka kafka, Consumer<String> blocked, Runnable cleared) {
    this.kafka = kafka;
    this.blocked = blocked;
    this.cleared = cleared;
    topic = Topics.rejected(kafka);
    producer = KafkaClients.producer(kafka);
  }

  public void write(RejectedEvent reject) throws InterruptedException {
    send(reject);
    unflushedWeight += reject.content().weight();
    if (!toRepeat.isEmpty() || unflushedWeight > MAX_UNFLUSHED_WEIGHT) {
      flush();
    }
  }

  /** Returns once Kafka has acknowledged every reject so far. */
  public void flush() throws InterruptedException {
    unflushedWeight = 0;
    boolean waited = false;
    for (producer.flush(); !toRepeat.isEmpty(); producer.flush()) {
      Exception refusal = failure;
      if (refusal != null) {
        blocked.accept(
            WriteRefusal.explain(topic, refusal, "Check that the topic exists and takes records"));
        waited = true;
        startAfresh();
      }
      for (int left = toRepeat.size(); left > 0 && failure == null; left--) {
        send(toRepeat.remove());
      }
    }
    if (waited) {
      cleared.run();
    }
  }

  /** Some refusals leave an idempotent producer failing for good. */
  private void startAfresh() throws InterruptedException {
    producer.close(Duration.ZERO);
    Thread.sleep(PAUSE.toMillis());
    producer = KafkaClients.producer(kafka);
    failure = null;
  }

  private void send(RejectedEvent reject) {
    try {
      var unused = producer.send(reject.toRecord(topic), (stored, error) -> settle(reject, error));
    } catch (InterruptException cancelled) {
      throw cancelled;
    } catch (KafkaException e) {
      settle(reject, e);
    }
  }

  private void settle(RejectedEvent reject, @Nullable Exception error) {
    if (error instanceof RecordTooLargeException && !reject.truncated()) {
      toRepeat.add(reject.cut());
    } else if (error != null) {
      failure = error;
      toRepeat.add(reject);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
