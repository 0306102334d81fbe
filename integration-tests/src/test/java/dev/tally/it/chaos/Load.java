package dev.tally.it.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.it.Stack;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Seeded events, kept raw so that the right totals need no buckets. */
final class Load {
  static final int KEYS = 100;
  static final int SPAN_SECONDS = 3 * 86_400;

  private static final int EVENTS_A_TICK = 10;
  private static final int TICK_MILLIS = 20;

  private record Event(int key, long time, BigDecimal value) {}

  final long end = Instant.now().getEpochSecond();

  private final String type;
  private final Random random;
  private final List<Event> counted = new ArrayList<>();
  private final List<String> withIds = new ArrayList<>();
  private final Set<String> unusable = new HashSet<>();

  Load(String type, long seed) {
    this.type = type;
    this.random = new Random(seed);
  }

  /** Publishes about 500 events a second while {@code going}, and returns once Kafka has them. */
  Void publish(Producer<byte[], byte[]> producer, BooleanSupplier going) throws Exception {
    List<Future<?>> sent = new ArrayList<>();
    while (going.getAsBoolean()) {
      for (int i = 0; i < EVENTS_A_TICK; i++) {
        sent.add(producer.send(new ProducerRecord<>(Stack.EVENTS, next().getBytes(UTF_8))));
      }
      TimeUnit.MILLISECONDS.sleep(TICK_MILLIS);
    }
    for (Future<?> acknowledged : sent) {
      acknowledged.get();
    }
    return null;
  }

  /** Key 0 is hot. Of the events, half have ids, a tenth repeat an id, and a few are unusable. */
  private synchronized String next() {
    int kind = random.nextInt(100);
    if (kind < 10 && !withIds.isEmpty()) {
      return withIds.get(random.nextInt(withIds.size()));
    }
    if (kind == 10) {
      String bad = "{\"type\": \"%s\", \"k\": %s, \"v\": \"NaN\"}".formatted(type, unusable.size());
      unusable.add(bad);
      return bad;
    }
    Event event =
        new Event(
            random.nextInt(4) == 0 ? 0 : random.nextInt(KEYS),
            end - random.nextInt(random.nextBoolean() ? SPAN_SECONDS : 1_800),
            BigDecimal.valueOf(1 + random.nextInt(9_999), 2));
    counted.add(event);
    String id = kind % 2 == 0 ? "null" : "\"" + type + counted.size() + "\"";
    String json =
        "{\"type\": \"%s\", \"id\": %s, \"time\": %s, \"k\": %s, \"v\": %s}"
            .formatted(type, id, event.time, event.key, event.value);
    if (kind % 2 != 0) {
      withIds.add(json);
    }
    return json;
  }

  synchronized int size() {
    return counted.size();
  }

  synchronized Set<String> unusable() {
    return Set.copyOf(unusable);
  }

  /** The sum of what has been sent, from one second up to but not including another. */
  synchronized BigDecimal sum(int key, long from, long to) {
    return counted.stream()
        .filter(event -> event.key == key && from <= event.time && event.time < to)
        .map(Event::value)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
