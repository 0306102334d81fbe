package dev.tally.it.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.it.Stack;
import dev.tally.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Seeded events and corrections, kept in the order in which they were sent. Each usage has a value
 * of its own, so a line can be traced to it. One thread publishes at a time, and any may read.
 */
final class BillingLoad {
  static final List<String> REGIONS = List.of("north", "south");

  /** These are never erased. The first is hot. */
  static final List<String> STAYING = List.of("c0", "c1", "c2", "c3", "c4", "c5");

  /** The first periods lie around a new year, where the store's partitions change. */
  private static final long START = Instant.parse("2024-12-31T10:00:00Z").getEpochSecond();

  private static final int PERIOD_SECONDS = 33 * 900;
  private static final int RECORDS_A_TICK = 3;
  private static final int TICK_MILLIS = 20;
  private static final int MOST_RECORDS_OF_AN_ID = 7;

  enum Action {
    EVENT,
    VOID,
    AMEND
  }

  record Usage(String region, String customer, long time, BigDecimal value) {}

  /** A void ignores its usage. The span ends with Kafka's acknowledgement. */
  record Sent(String id, Action action, Usage usage, Span span) {}

  private final String type;
  private final Random random;
  private final List<List<Sent>> histories = new ArrayList<>();
  private int records;
  private int round;

  /** The type is also the name of the customer's field, so no other test's keys are erased. */
  BillingLoad(String type, long seed) {
    this.type = type;
    this.random = new Random(seed);
  }

  /** Where the period ends that is closed in that round. */
  static long edge(int round) {
    return START + (round + 1L) * PERIOD_SECONDS;
  }

  /** The customer who is erased in that round. */
  static String leaving(int round) {
    return "leaving" + round;
  }

  /** Moves on to the next period and the next customer to leave, and gives the round that ended. */
  synchronized int endRound() {
    return round++;
  }

  /** Publishes about 150 records a second while {@code going}, and returns once Kafka has them. */
  Void publish(Producer<byte[], byte[]> producer, BooleanSupplier going) throws Exception {
    List<Future<?>> acknowledgements = new ArrayList<>();
    while (going.getAsBoolean()) {
      for (int i = 0; i < RECORDS_A_TICK; i++) {
        Sent sent = next();
        byte[] key = sent.id.isEmpty() ? null : sent.id.getBytes(UTF_8);
        var record = new ProducerRecord<>(Stack.EVENTS, key, json(sent));
        acknowledgements.add(producer.send(record, (where, failure) -> sent.span.end()));
      }
      TimeUnit.MILLISECONDS.sleep(TICK_MILLIS);
    }
    for (Future<?> acknowledged : acknowledgements) {
      acknowledged.get();
    }
    return null;
  }

  synchronized int size() {
    return records;
  }

  /** The records of each id. An event without an id is a history of its own. */
  synchronized List<List<Sent>> histories() {
    return histories.stream().map(List::copyOf).toList();
  }

  synchronized List<String> customers() {
    return Stream.concat(
            STAYING.stream(), IntStream.rangeClosed(0, round).mapToObj(BillingLoad::leaving))
        .toList();
  }

  /** Half follow up on an id, be it so recent that the job still holds its event, or of any age. */
  private synchronized Sent next() {
    records++;
    if (!histories.isEmpty() && random.nextBoolean()) {
      int reach = random.nextBoolean() ? Math.min(30, histories.size()) : histories.size();
      List<Sent> history = histories.get(histories.size() - 1 - random.nextInt(reach));
      if (!history.get(0).id.isEmpty() && history.size() < MOST_RECORDS_OF_AN_ID) {
        history.add(followUp(history));
        return history.get(history.size() - 1);
      }
    }
    int kind = random.nextInt(20);
    Action action = kind == 0 ? Action.VOID : kind == 1 ? Action.AMEND : Action.EVENT;
    Sent first = new Sent(kind >= 17 ? "" : "e" + records, action, usage(), new Span());
    histories.add(new ArrayList<>(List.of(first)));
    return first;
  }

  private Sent followUp(List<Sent> history) {
    Sent earlier = history.get(random.nextInt(history.size()));
    Usage old = earlier.usage;
    Usage fresh = usage();
    Usage repriced = new Usage(old.region, old.customer, old.time, fresh.value);
    return switch (random.nextInt(8)) {
      case 0, 1 -> new Sent(earlier.id, earlier.action, old, new Span());
      case 2, 3 -> new Sent(earlier.id, Action.VOID, old, new Span());
      case 4 -> new Sent(earlier.id, Action.AMEND, repriced, new Span());
      case 5, 6 -> new Sent(earlier.id, Action.AMEND, fresh, new Span());
      default -> new Sent(earlier.id, Action.EVENT, fresh, new Span());
    };
  }

  /** A third is for the period that was closed last. One who has left comes back in the north. */
  private Usage usage() {
    long time = edge(round) - 2L * PERIOD_SECONDS + random.nextInt(3 * PERIOD_SECONDS);
    BigDecimal value = BigDecimal.valueOf(records, 2).stripTrailingZeros();
    String region = REGIONS.get(random.nextInt(REGIONS.size()));
    int who = random.nextInt(10);
    if (who == 0 && round > 0) {
      return new Usage(REGIONS.get(0), leaving(round - 1), time, value);
    }
    String staying = STAYING.get(who < 6 ? 0 : random.nextInt(STAYING.size()));
    return new Usage(region, who < 3 ? leaving(round) : staying, time, value);
  }

  private byte[] json(Sent sent) {
    ObjectNode json = Json.object().put("type", type);
    if (!sent.id.isEmpty()) {
      json.put("id", sent.id);
    }
    if (sent.action != Action.EVENT) {
      json.put("tallyaction", sent.action.name().toLowerCase(Locale.ROOT));
    }
    if (sent.action != Action.VOID) {
      Usage usage = sent.usage;
      json.put("time", usage.time).put("region", usage.region).put(type, usage.customer);
      json.put("v", usage.value);
    }
    return Json.bytes(json);
  }
}
