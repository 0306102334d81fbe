package dev.tally.kafka;

import static java.util.Objects.requireNonNull;

import dev.tally.record.EventRecord;
import dev.tally.settings.Settings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads the ends of some topics, within bounds of records, bytes and time. It blocks. */
public final class RecentEvents {
  private static final int MAX_RECORDS = 20_000;
  private static final long MAX_BYTES = 16L << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(4);
  private static final Duration POLL = Duration.ofMillis(50);

  /** A record, and where it lies as {@code topic-partition@offset}. */
  public record RecentEvent(String topic, String origin, EventRecord record) {
    private long bytes() {
      return record.content().weight();
    }
  }

  /** What is kept of one partition. */
  private static final class Tail {
    final long end;
    final Deque<RecentEvent> events = new ArrayDeque<>();
    long bytes;

    Tail(long end) {
      this.end = end;
    }

    void dropOldest() {
      bytes -= events.removeFirst().bytes();
    }
  }

  private final Consumer<byte[], byte[]> consumer;
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();
  private final Map<TopicPartition, Tail> tails = new LinkedHashMap<>();
  private long bytes;

  private RecentEvents(Consumer<byte[], byte[]> consumer) {
    this.consumer = consumer;
  }

  /** The newest committed events, oldest first, or nothing if Kafka did not answer in time. */
  public static Optional<List<RecentEvent>> of(Settings.Kafka kafka, Collection<String> topics) {
    try {
      Consumer<byte[], byte[]> consumer = KafkaClients.consumer(kafka, KafkaClients.OnGap.SKIP);
      try {
        return Optional.of(new RecentEvents(consumer).read(topics));
      } finally {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
    } catch (TimeoutException kafkaIsAway) {
      return Optional.empty();
    }
  }

  private List<RecentEvent> read(Collection<String> topics) {
    seekTails(topics);
    Set<TopicPartition> unfinished = new HashSet<>(tails.keySet());
    while (!unfinished.isEmpty() && !timeLeft().isZero()) {
      ConsumerRecords<byte[], byte[]> polled = consumer.poll(POLL);
      tails.forEach((at, tail) -> polled.records(at).forEach(record -> keep(at, tail, record)));
      for (var reached : polled.nextOffsets().entrySet()) {
        if (reached.getValue().offset() >= requireNonNull(tails.get(reached.getKey())).end) {
          unfinished.remove(reached.getKey());
          // A paused partition would hold on to the whole response that its last records came in.
          consumer.assign(unfinished);
        }
      }
    }
    if (!unfinished.isEmpty() && bytes == 0) {
      throw new TimeoutException("No records came from " + unfinished);
    }
    return tails.values().stream()
        .flatMap(tail -> tail.events.stream())
        .sorted(Comparator.comparingLong(event -> event.record.timestampMillis()))
        .toList();
  }

  /** Partitions get equal shares, and what a short one leaves over goes to the longer ones. */
  private void seekTails(Collection<String> topics) {
    List<TopicPartition> partitions = new ArrayList<>();
    for (String topic : topics) {
      for (PartitionInfo found : consumer.partitionsFor(topic, timeLeft())) {
        partitions.add(new TopicPartition(topic, found.partition()));
      }
    }
    // The client logs a warning for each offset that it fetches of an unassigned partition.
    consumer.assign(partitions);
    Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions, timeLeft());
    Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, timeLeft());
    ToLongFunction<TopicPartition> size =
        at -> ends.getOrDefault(at, 0L) - starts.getOrDefault(at, 0L);
    partitions.removeIf(at -> size.applyAsLong(at) <= 0);
    partitions.sort(Comparator.comparingLong(size));
    consumer.assign(partitions);
    long left = MAX_RECORDS;
    for (TopicPartition at : partitions) {
      long share =
          Math.max(1, Math.min(size.applyAsLong(at), left / (partitions.size() - tails.size())));
      long end = ends.getOrDefault(at, 0L);
      consumer.seek(at, end - share);
      tails.put(at, new Tail(end));
      left -= share;
    }
  }

  private void keep(TopicPartition at, Tail tail, ConsumerRecord<byte[], byte[]> record) {
    EventRecord read = record.offset() >= tail.end ? null : ConsumedRecords.event(record);
    if (read == null) {
      return;
    }
    RecentEvent event = new RecentEvent(at.topic(), ConsumedRecords.origin(record), read);
    tail.events.add(event);
    tail.bytes += event.bytes();
    bytes += event.bytes();
    while (bytes > MAX_BYTES) {
      Tail largest = Collections.max(tails.values(), Comparator.comparingLong(t -> t.bytes));
      bytes -= largest.bytes;
      largest.dropOldest();
      bytes += largest.bytes;
    }
  }

  private Duration timeLeft() {
    return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
  }
}
