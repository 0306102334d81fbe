package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * Publishes at a steady rate, with probes among the events, and polls the store for them. A probe's
 * delay runs from the time when it was due to the answer that first includes it.
 */
final class Freshness implements WriteRuns.Measurement<Histogram> {
  private static final long SECOND = 1_000_000_000;
  private static final long PROBE_NANOS = SECOND / 100;
  private static final long TICK_NANOS = SECOND / 200;
  private static final long SETTLE_NANOS = 2 * SECOND;
  private static final long PATIENCE_NANOS = 120 * SECOND;

  private final BenchServers rig;
  private final double rate;
  private final long lasting;

  Freshness(BenchServers rig, double rate) {
    this.rig = rig;
    this.rate = rate;
    lasting = SETTLE_NANOS + (long) (rig.options.seconds(12) * SECOND);
  }

  /** The delays, in milliseconds. */
  @Override
  public Histogram of(WriteRuns.Warm warm) throws Exception {
    List<BoundStatement> selects =
        IntStream.range(0, Events.PROBES)
            .mapToObj(
                probe -> warm.job().select(warm.events().probeKey(probe), warm.events().minute))
            .toList();
    warm.feed().publish(0, warm.events().next());
    Meter meter = new Meter(rig, warm.jvm(), "fresh");
    long began = System.nanoTime();
    CompletableFuture<Void> published =
        CompletableFuture.runAsync(
            () -> publish(warm, began), task -> new Thread(task, "publisher").start());
    Histogram delays = watch(selects, began, published);
    meter.end(
        "p50 %d ms, p99 %d ms at %,.0f events/s"
            .formatted(delays.getValueAtPercentile(50), delays.getValueAtPercentile(99), rate));
    published.join();
    warm.awaitStored();
    return delays;
  }

  private void publish(WriteRuns.Warm warm, long began) {
    long events = 0;
    long probes = 0;
    while (probes < lasting / PROBE_NANOS) {
      long elapsed = Math.min(System.nanoTime() - began, lasting - 1);
      for (; events < rate * elapsed / SECOND; events++) {
        warm.feed().publish(events, warm.events().next());
      }
      for (; probes * PROBE_NANOS <= elapsed; probes++) {
        int key = (int) (probes % Events.PROBES);
        warm.feed().publish(key, warm.events().probe(key));
      }
      LockSupport.parkNanos(TICK_NANOS);
    }
  }

  /** A key's probes keep their order, so its count says which of them are visible. */
  private Histogram watch(
      List<BoundStatement> selects, long began, CompletableFuture<Void> published) {
    Histogram delays = new Histogram(3);
    long[] seen = new long[Events.PROBES];
    while (Arrays.stream(seen).sum() < lasting / PROBE_NANOS) {
      if (published.isCompletedExceptionally()) {
        published.join();
      }
      if (System.nanoTime() - began > lasting + PATIENCE_NANOS) {
        throw new IllegalStateException("Some probes never became visible.");
      }
      long round = System.nanoTime();
      var answers =
          selects.stream()
              .map(select -> rig.cql().executeAsync(select).toCompletableFuture())
              .toList();
      for (int key = 0; key < Events.PROBES; key++) {
        Row row = answers.get(key).join().one();
        long visible = row == null ? 0 : ((Number) requireNonNull(row.getObject(0))).longValue();
        long elapsed = System.nanoTime() - began;
        for (; seen[key] < visible; seen[key]++) {
          long due = (seen[key] * Events.PROBES + key) * PROBE_NANOS;
          if (due >= SETTLE_NANOS) {
            delays.recordValue(TimeUnit.NANOSECONDS.toMillis(elapsed - due));
          }
        }
      }
      LockSupport.parkNanos(round + Events.PROBES * TICK_NANOS - System.nanoTime());
    }
    return delays;
  }
}
