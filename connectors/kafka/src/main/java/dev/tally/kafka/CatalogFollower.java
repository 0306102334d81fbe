package dev.tally.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterRecord;
import dev.tally.kafka.KafkaClients.OnGap;
import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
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

  private final Consumer<byte[], byte[]> consumer;
  private final TopicPartition topic;
  private final java.util.function.Consumer<Catalog> listener;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private volatile Catalog catalog = Catalog.EMPTY;
  private volatile @Nullable RuntimeException failure;

  private CatalogFollower(Settings.Kafka kafka, java.util.function.Consumer<Catalog> listener) {
    this.consumer = KafkaClients.consumer(kafka, OnGap.SKIP);
    this.topic = new TopicPartition(Topics.counters(kafka), 0);
    this.listener = listener;
  }

  public static CatalogFollower start(Settings.Kafka kafka) {
    return start(kafka, catalog -> {});
  }

  /** The listener gets each new catalog on the follower's thread, and must not block. */
  public static CatalogFollower start(
      Settings.Kafka kafka, java.util.function.Consumer<Catalog> listener) {
    CatalogFollower follower = new CatalogFollower(kafka, listener);
    Thread thread = new Thread(follower::follow, "tally-counters");
    thread.setDaemon(true);
    thread.start();
    return follower;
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

  /** The newest catalog, which is empty until {@link #ready()}. Throws if following has failed. */
  public Catalog catalog() {
    RuntimeException failed = failure;
    if (failed != null) {
      throw failed;
    }
    return catalog;
  }

  private void follow() {
    try (consumer) {
      consumer.assign(List.of(topic));
      long end = awaitEnd();
      List<Catalog.Entry> changes = new ArrayList<>();
      while (true) {
        if (ready.isDone() ? !changes.isEmpty() : hasReached(end)) {
          catalog = catalog.with(changes);
          changes.clear();
          ready.complete(null);
          listener.accept(catalog);
        }
        Duration wait = ready.isDone() ? PATIENCE : Duration.ofMillis(100);
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
          read(record, changes);
        }
      }
    } catch (WakeupException closed) {
      ready.cancel(false);
    } catch (RuntimeException e) {
      failure = new IllegalStateException("Cannot follow " + topic + ": " + e.getMessage(), e);
      LOG.error("Cannot follow {}", topic, e);
      ready.completeExceptionally(failure);
    }
  }

  /** Only the config job writes here. A stray record from anyone else must not stop counting. */
  private void read(ConsumerRecord<byte[], byte[]> record, List<Catalog.Entry> changes) {
    if (record.value() == null || !CatalogWriter.wrote(record)) {
      LOG.warn("Ignoring {}@{}, which Tally did not write", topic, record.offset());
      return;
    }
    if (record.offset() < catalog.version()) {
      throw new IllegalStateException(
          "it was created again, or lost records. Restart the config job, and then this process.");
    }
    CounterRecord counter = CounterRecord.fromJson(new String(record.value(), UTF_8));
    changes.add(new Catalog.Entry(counter, record.offset() + 1));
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
    consumer.wakeup();
  }
}
