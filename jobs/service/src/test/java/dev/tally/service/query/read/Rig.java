package dev.tally.service.query.read;

import dev.tally.bucket.Percentile;
import dev.tally.counter.Counter;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.query.MemoryStore;
import dev.tally.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A read path on a store in memory, with both clocks and the probes in the test's hands. */
final class Rig {
  static final long DAY = 86_400;
  static final long NOW = Instant.parse("2025-06-15T12:00:00Z").getEpochSecond();
  static final long YEAR_9999 = Instant.parse("9999-12-31T00:00:00Z").getEpochSecond();

  final MemoryStore store = new MemoryStore();
  final Queue<Runnable> probes = new ArrayDeque<>();

  private final AtomicLong nanos = new AtomicLong();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  final ReadPath path;

  Rig(int storeConcurrency) {
    Settings.Query settings = new Settings.Query(storeConcurrency, Duration.ofSeconds(2), 1);
    path =
        new ReadPath(store, settings, 16 << 20, nanos::incrementAndGet, probes::add, Runnable::run);
    path.measure(meters);
  }

  void pass(long millis) {
    nanos.addAndGet(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  long metric(String name) {
    return (long) meters.get(name).meter().measure().iterator().next().getValue();
  }

  /** The value as text, or the code of the refusal. */
  CompletableFuture<String> ask(Counter counter, String key, long from, long to) {
    return ask(counter, List.of(key), from, to).thenApply(answers -> answers.get(0));
  }

  CompletableFuture<List<String>> ask(Counter counter, List<String> keys, long from, long to) {
    return ask(new ClientPresence(), counter, keys, from, to);
  }

  CompletableFuture<List<String>> ask(
      ClientPresence client, Counter counter, List<String> keys, long from, long to) {
    return path.each(
        keys,
        new ReadTerms(Instant.ofEpochSecond(NOW), false, 0, client),
        (reading, key) ->
            reading
                .total(counter, key, from, to)
                .thenApply(total -> String.valueOf(total.figure(Percentile.MEDIAN).value()))
                .exceptionally(failure -> Problem.of(failure).code().label()));
  }

  CompletableFuture<String> lastDay(Counter counter, String key) {
    return ask(counter, key, NOW - DAY, NOW);
  }

  static List<String> keys(int count) {
    return IntStream.range(0, count).mapToObj(i -> "k" + i).toList();
  }
}
