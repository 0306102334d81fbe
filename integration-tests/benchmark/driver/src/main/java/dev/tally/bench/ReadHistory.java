package dev.tally.bench;

import dev.tally.bucket.Grain;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A month of made-up events for one counter's keys. It is loaded into the store for the readers,
 * and knows the true answer to every lookup. Times are Unix seconds.
 */
final class ReadHistory {
  /** The readers' clock: one second before a quarter hour, and over a month into the year. */
  static final long NOW = Instant.parse("2025-06-30T12:14:59Z").getEpochSecond();

  static final int PERIOD = 2025;
  static final long MONTH = 30L * Grain.DAY.seconds();

  /** In the order of their ids. */
  static final List<String> COUNTERS =
      List.of(
          "{'name': 'cold', 'template': 'cold:{id}', 'aggregation': 'sum'}",
          "{'name': 'hot', 'template': 'hot:{id}', 'aggregation': 'sum', 'cacheMillis': 1000}");

  private static final int COLD_EVENTS = 30;

  record PastEvent(long time, long value) {}

  /** A lookup, with its true answer. */
  record KeyRange(String key, long fromTime, long toTime, long total) {}

  final int counterId;
  private final String prefix;
  private final List<List<PastEvent>> events;

  private ReadHistory(int counterId, String prefix, List<List<PastEvent>> events) {
    this.counterId = counterId;
    this.prefix = prefix;
    this.events = events;
  }

  /** Many keys, each with about an event a day. */
  static ReadHistory cold(int keys) {
    SplittableRandom random = new SplittableRandom(1);
    return new ReadHistory(
        1,
        "cold:",
        Stream.generate(
                () ->
                    random.longs(COLD_EVENTS, NOW - MONTH, NOW).boxed().toList().stream()
                        .map(time -> new PastEvent(time, 1 + random.nextInt(1_000)))
                        .toList())
            .limit(keys)
            .toList());
  }

  /** A few keys, each with an event in every quarter hour, the coming one too. */
  static ReadHistory hot(int keys) {
    SplittableRandom random = new SplittableRandom(2);
    long quarter = Grain.QUARTER.seconds();
    return new ReadHistory(
        2,
        "hot:",
        Stream.generate(
                () ->
                    LongStream.rangeClosed(-1, MONTH / quarter)
                        .mapToObj(
                            ago -> new PastEvent(NOW - ago * quarter, 1 + random.nextInt(1_000)))
                        .toList())
            .limit(keys)
            .toList());
  }

  int keys() {
    return events.size();
  }

  String key(int index) {
    return prefix + index;
  }

  List<PastEvent> events(int key) {
    return events.get(key);
  }

  /** One for each key, with lengths spread evenly in log scale from 1 h to 30 d. */
  List<KeyRange> ranges() {
    SplittableRandom random = new SplittableRandom(3);
    double hour = Grain.HOUR.seconds();
    List<KeyRange> ranges = new ArrayList<>();
    for (int key = 0; key < keys(); key++) {
      long length = (long) (hour * Math.pow(MONTH / hour, random.nextDouble()));
      long to = NOW - random.nextLong(MONTH - length + 1);
      ranges.add(new KeyRange(key(key), to - length, to, total(key, to - length, to)));
    }
    return ranges;
  }

  long total(int key, long fromTime, long toTime) {
    long from = Grain.QUARTER.floor(fromTime);
    long to = Grain.QUARTER.floor(toTime);
    return events(key).stream()
        .filter(event -> from <= event.time && event.time < to)
        .mapToLong(PastEvent::value)
        .sum();
  }
}
