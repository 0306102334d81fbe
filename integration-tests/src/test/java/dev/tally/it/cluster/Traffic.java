package dev.tally.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.it.Stack;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Writes events and reads totals without pause, and judges every answer. A key's events go to one
 * partition and fall on one day, so a commit takes them in order and all at once. The only right
 * answers are therefore the key's running totals, and none may be earlier than the one before.
 */
final class Traffic implements AutoCloseable {
  private static final String COUNTER = "traffic";
  private static final int KEYS = 40;
  private static final int QUARTERS = 96;
  private static final long DAY = Instant.parse("2024-09-24T00:00:00Z").getEpochSecond();
  private static final int EVENTS_A_TICK = 10;
  private static final int TICK_MILLIS = 50;

  private final Service service;
  private final String kafka;
  private final Random random = new Random(1);
  private final FutureTask<Void> writing;
  private final FutureTask<Void> reading;
  private volatile boolean going = true;

  // Guarded by this.
  private final List<List<Long>> runningTotals = new ArrayList<>();
  private final long[][] quarters = new long[KEYS][QUARTERS];
  private final long[] answered = new long[KEYS];
  private long events;
  private long queries;

  Traffic(Service service, String kafka) throws Exception {
    this.service = service;
    this.kafka = kafka;
    for (int key = 0; key < KEYS; key++) {
      runningTotals.add(new ArrayList<>(List.of(0L)));
    }
    service.defineSum(COUNTER);
    writing = inBackground(this::write);
    reading = inBackground(this::read);
  }

  /** Returns once every key has counted new events, some seconds' worth. */
  void awaitProgress() {
    long[] goal = new long[KEYS];
    synchronized (this) {
      Arrays.setAll(goal, key -> runningTotals.get(key).size() + 10L);
    }
    Steps.await("every key to count new events")
        .until(
            () -> {
              check();
              return hasCounted(goal);
            });
  }

  /** Throws the first wrong answer or failed request, if there was one. */
  void check() throws InterruptedException, ExecutionException {
    for (FutureTask<Void> task : List.of(writing, reading)) {
      if (task.isDone()) {
        task.get();
      }
    }
  }

  /** Stops, waits for no lag, and compares each key's total and some ranges with the raw events. */
  void finishExactly() throws Exception {
    going = false;
    writing.get();
    reading.get();
    Steps.await("lag to reach 0")
        .until(() -> service.get("/v1/status").path("lag").asLong(-1) == 0);
    for (int key = 0; key < KEYS; key++) {
      assertThat(total(key))
          .as("the total of key %s", key)
          .isEqualTo(Arrays.stream(quarters[key]).sum());
      StringJoiner ranges = new StringJoiner(",", "{\"queries\": [", "]}");
      List<Long> right = new ArrayList<>();
      for (int i = 0; i < 10; i++) {
        int from = random.nextInt(QUARTERS);
        int to = from + 1 + random.nextInt(QUARTERS - from);
        ranges.add(
            "{\"key\": \"%s:%s\", \"fromTime\": %s, \"toTime\": %s}"
                .formatted(COUNTER, key, DAY + 900L * from, DAY + 900L * to));
        right.add(Arrays.stream(quarters[key], from, to).sum());
      }
      assertThat(service.post("/v1/counts", ranges.toString()).findValues("value"))
          .map(JsonNode::asLong)
          .isEqualTo(right);
    }
    Steps.say(events + " events are exact, and all " + queries + " queries under load were right");
  }

  private Void write() throws Exception {
    List<Future<?>> sent = new ArrayList<>();
    Map<String, Object> client = Map.of("bootstrap.servers", kafka);
    try (var producer =
        new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
      // Each tick repeats an event of some time ago, which must not count again.
      List<ProducerRecord<String, String>> withIds = new ArrayList<>();
      while (going) {
        for (int i = 0; i < EVENTS_A_TICK; i++) {
          boolean hasId = i % 2 == 0;
          ProducerRecord<String, String> event = next(hasId);
          sent.add(producer.send(event));
          if (hasId) {
            withIds.add(event);
          }
        }
        sent.add(producer.send(withIds.get(random.nextInt(withIds.size()))));
        TimeUnit.MILLISECONDS.sleep(TICK_MILLIS);
      }
    }
    for (Future<?> acknowledged : sent) {
      acknowledged.get();
    }
    return null;
  }

  private synchronized ProducerRecord<String, String> next(boolean hasId) {
    int key = (int) (events++ / 2 % KEYS);
    int quarter = random.nextInt(QUARTERS);
    long value = 1L + random.nextInt(1_000_000);
    List<Long> totals = runningTotals.get(key);
    totals.add(totals.get(totals.size() - 1) + value);
    quarters[key][quarter] += value;
    String json =
        "{\"type\": \"%s\", \"id\": %s, \"time\": %s, \"k\": %s, \"v\": %s}"
            .formatted(
                COUNTER, hasId ? "\"e" + events + "\"" : null, DAY + 900L * quarter, key, value);
    return new ProducerRecord<>(Stack.EVENTS, "key" + key, json);
  }

  private Void read() throws Exception {
    for (int key = 0; going; key = (key + 1) % KEYS) {
      judge(key, total(key));
      TimeUnit.MILLISECONDS.sleep(10);
    }
    return null;
  }

  private long total(int key) throws Exception {
    return service.get("/v1/count?key=" + COUNTER + ":" + key).required("value").asLong();
  }

  private synchronized void judge(int key, long total) {
    int counted = Collections.binarySearch(runningTotals.get(key), total);
    assertThat(counted).as("%s is one of key %s's running totals", total, key).isNotNegative();
    assertThat((long) counted).as("events of key %s", key).isGreaterThanOrEqualTo(answered[key]);
    answered[key] = counted;
    queries++;
  }

  private synchronized boolean hasCounted(long[] goal) {
    for (int key = 0; key < KEYS; key++) {
      if (answered[key] < goal[key]) {
        return false;
      }
    }
    return true;
  }

  private static FutureTask<Void> inBackground(Callable<Void> work) {
    FutureTask<Void> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "traffic");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  @Override
  public void close() {
    going = false;
  }
}
