package dev.tally.kafka;

import dev.tally.counter.CounterRecord;
import dev.tally.counter.Erasure;
import dev.tally.kafka.CatalogWriter.Kind;
import dev.tally.kafka.KafkaClients.OnGap;
import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Writes counters and erasures for as long as no other config job does. It needs no right but to
 * read and write the topic, which Kafka's own fencing would. One thread makes all calls. After an
 * exception, what the caller knows of the topic is stale: close this, and read the topic afresh.
 *
 * <p>Jobs with the same {@code author} are kept apart by a lock in their database. One with another
 * author is either a mistake, or the same job after a move. So it asks on the topic at its start,
 * and goes on only if no job answers.
 */
public final class SoleCatalogWriter implements AutoCloseable {
  /** Another job was there first, and is alive. */
  public static final class Outranked extends IllegalStateException {
    private Outranked(String message) {
      super(message);
    }
  }

  /** A job that calls {@link #watch()} this often answers in time. */
  public static final Duration WATCH_INTERVAL = Duration.ofMillis(500);

  private static final Duration ANSWER_PATIENCE = Duration.ofSeconds(5);
  private static final Duration WATCH_PATIENCE = Duration.ofSeconds(2);
  private static final Duration WRITE_PATIENCE = Duration.ofMinutes(1);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final long UNKNOWN = -1;

  private final Consumer<byte[], byte[]> consumer;
  private final CatalogWriter writer;
  private final TopicPartition topic;
  private final String author;

  /** The topic's end when this began. Records before it are no rival's. */
  private long startOffset = UNKNOWN;

  private long nextOffset;
  private @Nullable String lastAuthor;
  private boolean asking;
  private boolean asked;

  /** {@code author} completes "a config job that follows". */
  public SoleCatalogWriter(Settings.Kafka kafka, String author) {
    this.author = author;
    topic = new TopicPartition(Topics.counters(kafka), 0);
    consumer = KafkaClients.consumer(kafka, OnGap.SKIP);
    consumer.assign(List.of(topic));
    writer = new CatalogWriter(kafka, author);
  }

  /**
   * Throws if another job has written or answered, and answers one that asks. Kafka may be away.
   */
  public void watch() throws ExecutionException, InterruptedException {
    try {
      readToEnd(WATCH_PATIENCE);
    } catch (RetriableException kafkaIsAway) {
      return;
    }
    if (!isLastAuthor()) {
      askForRivals();
      answer();
    } else if (asked) {
      answer();
    }
  }

  public void write(CounterRecord counter) throws ExecutionException, InterruptedException {
    lookBeforeWriting();
    passOwn(writer.write(counter));
    lastAuthor = author;
  }

  public void write(Erasure erasure) throws ExecutionException, InterruptedException {
    lookBeforeWriting();
    passOwn(writer.write(erasure));
    lastAuthor = author;
  }

  /**
   * This job freezes, loses its lock, and wakes with a restore to publish. Its successor has purged
   * that counter meanwhile. So the topic is looked at before each write.
   */
  private void lookBeforeWriting() throws ExecutionException, InterruptedException {
    readToEnd(WRITE_PATIENCE);
    if (!isLastAuthor()) {
      askForRivals();
    }
  }

  private boolean isLastAuthor() {
    return lastAuthor == null || lastAuthor.equals(author);
  }

  private void askForRivals() throws ExecutionException, InterruptedException {
    asking = true;
    passOwn(writer.say(Kind.QUESTION));
    long began = System.nanoTime();
    while (System.nanoTime() - began < ANSWER_PATIENCE.toNanos()) {
      Thread.sleep(POLL.toMillis());
      readToEnd(WRITE_PATIENCE);
    }
    asking = false;
  }

  private void answer() throws ExecutionException, InterruptedException {
    asked = false;
    passOwn(writer.say(Kind.ANSWER));
    lastAuthor = author;
  }

  private void passOwn(long offset) {
    readUpTo(offset, WRITE_PATIENCE);
    nextOffset = offset + 1;
  }

  private void readToEnd(Duration patience) {
    long end = consumer.endOffsets(List.of(topic), patience).getOrDefault(topic, 0L);
    if (end < nextOffset) {
      throw new IllegalStateException(
          topic.topic() + " was created again, or lost records, so it is filled afresh.");
    }
    startOffset = startOffset == UNKNOWN ? end : startOffset;
    readUpTo(end, patience);
  }

  /**
   * It fetches only what others wrote: a fetch that waits would hold up the next look at the end.
   */
  private void readUpTo(long end, Duration patience) {
    long began = System.nanoTime();
    if (nextOffset < end) {
      consumer.seek(topic, nextOffset);
    }
    while (nextOffset < end) {
      if (System.nanoTime() - began > patience.toNanos()) {
        throw new TimeoutException("Kafka did not give the records of " + topic.topic() + ".");
      }
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (record.offset() < end) {
          notice(record);
          nextOffset = record.offset() + 1;
        }
      }
      nextOffset = Math.min(end, consumer.position(topic, patience));
    }
  }

  private void notice(ConsumerRecord<byte[], byte[]> record) {
    Kind kind = Kind.of(record);
    boolean isNew = record.offset() >= startOffset;
    if (kind == Kind.QUESTION) {
      // An old one too: it may have come while this job restarted, and its asker still waits.
      asked = true;
    } else if (kind != null) {
      asked &= isNew;
      lastAuthor = kind.author(record);
      if (isNew && (kind == Kind.COUNTER || kind == Kind.ERASURE || asking)) {
        String message =
            "Another config job writes to %s. It %s, and this one follows %s. Cancel one of the two."
                .formatted(
                    topic.topic(),
                    lastAuthor.isEmpty() ? "is of an earlier release" : "follows " + lastAuthor,
                    author);
        throw asking ? new Outranked(message) : new IllegalStateException(message);
      }
    }
  }

  @Override
  public void close() {
    writer.close();
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
