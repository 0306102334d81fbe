package dev.tally.bench;

import dev.tally.bucket.Grain;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A month of made-up events for one counter's keys. It is loaded into the store for the readers,
 * and knows the true answer to every lookup. Times are Unix seconds.
 */
final class History {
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

  record Event(long time, long value) {}

  final int counterId;
  private final String prefix;
  private final List<List<Event>> events;

  private History(int counterId, String prefix, List<List<Event>> events) {
    this.counterId = counterId;
    this.prefix = prefix;
    this.events = events;
  }

  /** Many keys, each with about an event a day. */
  static History cold(int keys) {
    SplittableRandom random = new SplittableRandom(1);
    return new History(
        1,
        "cold:",
        Stream.generate(
                () ->
                    random.longs(COLD_EVENTS, NOW - MONTH, NOW).boxed().toList().stream()
                        .map(time -> new Event(time, 1 + random.nextInt(1_000)))
                        .toList())
            .limit(keys)
            .toList());
  }

  /** A few keys, each with an event in every quarter hour, the coming one too. */
  static History hot(int keys) {
    SplittableRandom random = new SplittableRandom(2);
    long quarter = Grain.QUARTER.seconds();
    return new History(
        2,
        "hot:",
        Stream.generate(
                () ->
                    LongStream.rangeClosed(-1, MONTH / quarter)
                        .mapToObj(ago -> new Event(NOW - ago * quarter, 1 + random.nextInt(1_000)))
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

  List<Event> events(int key) {
    return events.get(key);
  }

  long total(int key, long fromTime, long toTime) {
    long from = Grain.QUARTER.floor(fromTime);
    long to = Grain.QUARTER.floor(toTime);
    return events(key).stream()
        .filter(event -> from <= event.time && event.time < to)
        .mapToLong(Event::value)
        .sum();
  }
}
