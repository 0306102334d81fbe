package dev.tally.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Increments of 40 keys from every core, against the two usual ways to fold them. All three are
 * emptied every 200 ms into a producer that acknowledges at once, so no broker competes for the
 * cores.
 */
@Threads(Threads.MAX)
@Fork(2)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 6, time = 1)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class AddBenchmark {
  private static final String[] KEYS =
      IntStream.range(0, 40)
          .mapToObj(i -> TallyClient.key("spend", "campaign", i))
          .toArray(String[]::new);

  /** Each thread goes through the keys in an order of its own. */
  @State(Scope.Thread)
  public static class Picks {
    private final int[] order = ThreadLocalRandom.current().ints(1_024, 0, KEYS.length).toArray();
    private int at;

    String next() {
      return KEYS[order[at++ & 1_023]];
    }
  }

  @State(Scope.Benchmark)
  public static class Client {
    private final MockProducer<byte[], byte[]> kafka = producer();
    private final TallyClient client =
        new TallyClient(
            kafka, "tally.events", Duration.ofMinutes(1), Duration.ZERO, System::currentTimeMillis);

    @TearDown
    public void report() {
      client.close();
      long increments = 0;
      for (ProducerRecord<byte[], byte[]> record : kafka.history()) {
        increments +=
            Long.parseLong(
                new String(record.value(), UTF_8).replaceAll(".*\"value\":(\\d+).*", "$1"));
      }
      System.out.printf(
          Locale.ROOT,
          "%n%,d increments left as %,d records%n",
          increments,
          kafka.history().size());
    }
  }

  /** A baseline, and the thread that empties it. */
  @State(Scope.Benchmark)
  public abstract static class Flushed {
    private final MockProducer<byte[], byte[]> kafka = producer();
    private final ScheduledExecutorService flusher = Executors.newSingleThreadScheduledExecutor();

    abstract void drain(BiConsumer<String, Long> sink);

    @Setup
    public void start() {
      flusher.scheduleWithFixedDelay(
          () ->
              drain(
                  (key, n) ->
                      kafka.send(new ProducerRecord<>("tally.events", (key + n).getBytes(UTF_8)))),
          200,
          200,
          TimeUnit.MILLISECONDS);
    }

    @TearDown
    public void stop() {
      flusher.shutdownNow();
    }
  }

  public static class MutexMap extends Flushed {
    private Map<String, long[]> sums = new HashMap<>();

    synchronized void add(String key, long n) {
      long[] sum = sums.get(key);
      if (sum == null) {
        sums.put(key, new long[] {n});
      } else {
        sum[0] += n;
      }
    }

    @Override
    void drain(BiConsumer<String, Long> sink) {
      Map<String, long[]> taken;
      synchronized (this) {
        taken = sums;
        sums = new HashMap<>();
      }
      taken.forEach((key, sum) -> sink.accept(key, sum[0]));
    }
  }

  public static class CasMap extends Flushed {
    private final Map<String, AtomicLong> sums = new ConcurrentHashMap<>();

    void add(String key, long n) {
      AtomicLong sum = sums.get(key);
      if (sum == null) {
        sum = sums.computeIfAbsent(key, first -> new AtomicLong());
      }
      long seen;
      do {
        seen = sum.get();
      } while (!sum.compareAndSet(seen, seen + n));
    }

    @Override
    void drain(BiConsumer<String, Long> sink) {
      sums.forEach((key, sum) -> sink.accept(key, sum.getAndSet(0)));
    }
  }

  @Benchmark
  public void client(Client state, Picks picks) {
    state.client.add(picks.next(), 1);
  }

  @Benchmark
  public void mutexMap(MutexMap map, Picks picks) {
    map.add(picks.next(), 1);
  }

  @Benchmark
  public void compareAndSwapMap(CasMap map, Picks picks) {
    map.add(picks.next(), 1);
  }

  private static MockProducer<byte[], byte[]> producer() {
    return new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
  }
}
