package dev.tally.kafka;

import dev.tally.counter.Catalog;
import dev.tally.kafka.KafkaClients.OnGap;
import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the counters topic on a thread of its own. It reads to the end before it offers a first
 * catalog, and keeps offering the last one while Kafka is away.
 */
public final class CatalogFollower implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogFollower.class);
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

  private final Settings.Kafka kafka;
  private final TopicPartition topic;
  private final java.util.function.Consumer<Catalog> listener;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private volatile Consumer<byte[], byte[]> consumer;
  private volatile boolean closed;
  private volatile Catalog catalog = Catalog.EMPTY;
  private volatile @Nullable IllegalStateException failure;

  private CatalogFollower(Settings.Kafka kafka, java.util.function.Consumer<Catalog> listener) {
    this.kafka = kafka;
    this.consumer = KafkaClients.consumer(kafka, OnGap.SKIP);
    this.topic = new TopicPartition(Topics.counters(kafka), 0);
    this.listener = listener;
  }

  /** A follower that ends at its first failure. */
  public static CatalogFollower start(Settings.Kafka kafka) {
    return start(kafka, catalog -> {});
  }

  /** The listener gets each new catalog on the follower's thread, and must not block. */
  public static CatalogFollower start(
      Settings.Kafka kafka, java.util.function.Consumer<Catalog> listener) {
    CatalogFollower follower = new CatalogFollower(kafka, listener);
    return follower.run(follower::followOnce);
  }

  /**
   * A follower that reads the topic afresh after any failure. If the topic was created again, its
   * version goes back, so this is not for a caller that stores versions.
   */
  public static CatalogFollower startPersistent(Settings.Kafka kafka) {
    CatalogFollower follower = new CatalogFollower(kafka, catalog -> {});
    return follower.run(follower::followPersistently);
  }

  /** The catalog at the topic's present end. Cancelling the result ends the reading. */
  public static CompletableFuture<Catalog> readOnce(Settings.Kafka kafka) {
    CatalogFollower follower = start(kafka);
    CompletableFuture<Catalog> read = follower.ready.thenApply(ready -> follower.catalog());
    var unused = read.whenComplete((catalog, failure) -> follower.close());
    return read;
  }

  /** Completes once the topic has been read to the end that it had at the start. */
  public CompletableFuture<Void> ready() {
    return ready.copy();
  }

  /**
   * The newest catalog, which is empty until {@link #ready()}.
   *
   * @throws IllegalStateException with the cause, from a failure until the topic is read again
   */
  public Catalog catalog() {
    IllegalStateException failed = failure;
    if (failed != null) {
      throw failed;
    }
    return catalog;
  }

  private CatalogFollower run(Runnable following) {
    Thread thread = new Thread(following, "tally-counters");
    thread.setDaemon(true);
    thread.start();
    return this;
  }

  private void followOnce() {
    try {
      follow();
    } catch (RuntimeException | Error e) {
      ready.completeExceptionally(failedBy(e));
    }
  }

  private void followPersistently() {
    for (boolean first = true; first || !closed; first = false) {
      try {
        if (!first) {
          consumer = KafkaClients.consumer(kafka, OnGap.SKIP);
        }
        follow();
      } catch (RuntimeException | Error e) {
        var unused = failedBy(e);
        LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
      }
    }
    ready.cancel(false);
  }

  private IllegalStateException failedBy(Throwable cause) {
    String why =
        cause instanceof Error || cause.getMessage() == null
            ? cause.toString()
            : cause.getMessage();
    var failed = new IllegalStateException("Cannot follow " + topic + ": " + why, cause);
    if (failure == null) {
      LOG.error("Cannot follow {}", topic, cause);
    }
    failure = failed;
    return failed;
  }

  /** Reads the topic from its start, and returns once this is closed. */
  private void follow() {
    try (var reading = consumer) {
      if (closed) {
        reading.wakeup(); // The call to close may have woken the consumer before this one.
      }
      reading.assign(List.of(topic));
      long end = awaitEnd();
      CatalogChanges changes = new CatalogChanges();
      while (!hasReached(end)) {
        consumer.poll(Duration.ofMillis(100)).forEach(changes::add);
      }
      catalog = changes.drainInto(Catalog.EMPTY);
      if (failure != null) {
        LOG.info("Following {} again", topic);
        failure = null;
      }
      ready.complete(null);
      listener.accept(catalog);
      while (true) {
        consumer.poll(PATIENCE).forEach(changes::add);
        if (!changes.isEmpty()) {
          catalog = changes.drainInto(catalog);
          listener.accept(catalog);
        }
      }
    } catch (WakeupException isClosed) {
      ready.cancel(false);
    }
  }

  private long awaitEnd() {
    while (true) {
      try {
        return consumer.endOffsets(List.of(topic), PATIENCE).getOrDefault(topic, 0L);
      } catch (RetriableException e) {
        LOG.warn("Waiting for {}. Is Kafka up, and has `tally migrate` run?", topic.topic());
      }
    }
  }

  private boolean hasReached(long end) {
    try {
      return consumer.position(topic, PATIENCE) >= end;
    } catch (RetriableException kafkaIsAway) {
      return false;
    }
  }

  @Override
  public void close() {
    closed = true;
    consumer.wakeup();
  }
}
