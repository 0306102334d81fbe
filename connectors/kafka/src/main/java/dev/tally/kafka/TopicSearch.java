package dev.tally.kafka;

import dev.tally.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One search of a topic, as far as it went when the search began, within bounds of records, bytes
 * and time. It blocks, and has a consumer of its own.
 *
 * @param <T> what is made of a record that matches
 */
final class TopicSearch<T> {
  private static final int FIRST_STEP = 16;
  private static final int LEAST_STEP = 64;
  private static final int MAX_RECORDS = 100_000;
  private static final long MAX_BYTES = 256L << 20;

  /** What a stretch should hold at most, since one that is not read to its end is of no use. */
  private static final long STRETCH_BYTES = 32L << 20;

  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(100);

  /** What is searched for. */
  interface Matching<T> {
    /** Null for a record that is not wanted. */
    @Nullable T match(ConsumerRecord<byte[], byte[]> record);

    /** Equal for a record and its repeats. */
    Object identity(T match);

    /** Orders the matches of different partitions. */
    Instant time(T match);
  }

  /**
   * What a search came to.
   *
   * @param matches newest first, without repeats
   * @param exhaustive whether it came to the other end of the topic, and left nothing out
   * @param next by partition, the offset from which a search for what follows would go on
   */
  record Outcome<T>(List<T> matches, boolean exhaustive, List<Long> next) {}

  private final Consumer<byte[], byte[]> consumer;
  private final Matching<T> matching;
  private final int limit;
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();
  private final List<TopicPartition> partitions;
  private final Map<TopicPartition, Long> starts;
  private final Map<TopicPartition, Long> ends;
  private long bytesLeft = MAX_BYTES;
  private boolean exhaustive = true;

  private TopicSearch(
      Consumer<byte[], byte[]> consumer, String topic, Matching<T> matching, int limit) {
    this.consumer = consumer;
    this.matching = matching;
    this.limit = limit;
    partitions =
        IntStream.range(0, consumer.partitionsFor(topic, timeLeft()).size())
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .toList();
    // The client logs a warning for each offset that it fetches of an unassigned partition.
    consumer.assign(partitions);
    starts = consumer.beginningOffsets(partitions, timeLeft());
    ends = consumer.endOffsets(partitions, timeLeft());
  }

  /** Nothing if Kafka did not answer in time. A topic that does not exist has no matches. */
  static <T> Optional<Outcome<T>> run(
      Settings.Kafka kafka,
      String topic,
      Matching<T> matching,
      int limit,
      Function<TopicSearch<T>, Outcome<T>> way) {
    try {
      Consumer<byte[], byte[]> consumer = KafkaClients.searcher(kafka);
      try {
        return Optional.of(way.apply(new TopicSearch<>(consumer, topic, matching, limit)));
      } finally {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
    } catch (TimeoutException kafkaIsAway) {
      return Optional.empty();
    }
  }

  /** The last matches, from the end backwards. */
  Outcome<T> newest() {
    List<T> matches = new ArrayList<>();
    for (TopicPartition partition : partitions) {
      matches.addAll(newestIn(partition, starts.getOrDefault(partition, 0L), end(partition)));
      matches = merged(matches);
      exhaustive &= matches.size() <= limit;
      matches.subList(Math.min(limit, matches.size()), matches.size()).clear();
    }
    return new Outcome<>(matches, exhaustive, partitions.stream().map(this::end).toList());
  }

  /** The first matches from the {@code next} of an earlier search on. */
  Outcome<T> oldestFrom(List<Long> offsets) {
    Map<Object, T> found = new LinkedHashMap<>();
    List<Long> next = new ArrayList<>();
    for (TopicPartition partition : partitions) {
      long asked = partition.partition() < offsets.size() ? offsets.get(partition.partition()) : 0;
      long start = starts.getOrDefault(partition, 0L);
      // An offset beyond the end is of a topic that has been deleted since.
      long reached =
          readOn(partition, asked > end(partition) ? start : Math.max(start, asked), found);
      exhaustive &= reached == end(partition);
      next.add(reached);
    }
    List<T> matches = new ArrayList<>(found.values());
    Collections.reverse(matches);
    return new Outcome<>(merged(matches), exhaustive, next);
  }

  /** Returns the offset of the first record that it has not dealt with. */
  private long readOn(TopicPartition partition, long from, Map<Object, T> found) {
    consumer.assign(List.of(partition));
    consumer.seek(partition, from);
    long to = Math.min(end(partition), from + MAX_RECORDS);
    long reached = from;
    while (reached < to && !isSpent()) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        T match = record.offset() < to ? examine(record) : null;
        if (match != null && !found.containsKey(matching.identity(match))) {
          if (found.size() == limit) {
            return record.offset();
          }
          found.put(matching.identity(match), match);
        }
      }
      reached = Math.min(to, consumer.position(partition, timeLeft()));
    }
    if (reached == from && from < to && bytesLeft == MAX_BYTES) {
      throw new TimeoutException("No records came from " + partition);
    }
    return reached;
  }

  /** Reads stretches, each ending where the one before began. */
  private Collection<T> newestIn(TopicPartition partition, long start, long end) {
    consumer.assign(List.of(partition));
    Map<Object, T> found = new LinkedHashMap<>();
    long oldest = Math.max(start, end - MAX_RECORDS);
    long to = end;
    long step = Math.min(limit, FIRST_STEP);
    while (to > oldest && found.size() < limit) {
      long from = Math.max(oldest, to - step);
      long bytesBefore = bytesLeft;
      Map<Object, T> stretch = read(partition, from, to);
      if (stretch == null) {
        if (to == end && bytesLeft == MAX_BYTES) {
          throw new TimeoutException("No records came from " + partition);
        }
        break;
      }
      List<Map.Entry<Object, T>> newestFirst = new ArrayList<>(stretch.entrySet());
      Collections.reverse(newestFirst);
      newestFirst.forEach(entry -> found.putIfAbsent(entry.getKey(), entry.getValue()));
      long affordable = STRETCH_BYTES * (to - from) / Math.max(1, bytesBefore - bytesLeft);
      to = from;
      // A stretch is read from its old end. One longer than the matches so far call for could spend
      // all the bytes there, and never reach the newer ones.
      long likely =
          found.isEmpty() ? Long.MAX_VALUE : (end - to) * (limit - found.size()) / found.size();
      step = Math.min(Math.min(4 * step, affordable + 1), Math.max(likely, LEAST_STEP));
    }
    exhaustive &= to <= start;
    return found.values();
  }

  /** The stretch's last matches, oldest first, or null if time or bytes ran out before its end. */
  private @Nullable Map<Object, T> read(TopicPartition partition, long from, long to) {
    Map<Object, T> matches = new LinkedHashMap<>();
    consumer.seek(partition, from);
    while (consumer.position(partition, timeLeft()) < to) {
      if (isSpent()) {
        return null;
      }
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        T match = record.offset() < to ? examine(record) : null;
        if (match != null) {
          keep(match, matches);
        }
      }
    }
    return matches;
  }

  private @Nullable T examine(ConsumerRecord<byte[], byte[]> record) {
    bytesLeft -= Math.max(0, record.serializedValueSize());
    return matching.match(record);
  }

  private void keep(T match, Map<Object, T> matches) {
    Object identity = matching.identity(match);
    matches.remove(identity);
    matches.put(identity, match);
    if (matches.size() > limit) {
      matches.remove(matches.keySet().iterator().next());
      exhaustive = false;
    }
  }

  /** One partition's order stands, whatever its writers' clocks say. */
  private List<T> merged(List<T> matches) {
    if (partitions.size() == 1) {
      return matches;
    }
    matches.sort(Comparator.comparing(matching::time).reversed());
    Map<Object, T> distinct = new LinkedHashMap<>();
    matches.forEach(match -> distinct.putIfAbsent(matching.identity(match), match));
    return new ArrayList<>(distinct.values());
  }

  private long end(TopicPartition partition) {
    return ends.getOrDefault(partition, 0L);
  }

  private boolean isSpent() {
    return timeLeft().isZero() || bytesLeft <= 0;
  }

  private Duration timeLeft() {
    return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
  }
}
