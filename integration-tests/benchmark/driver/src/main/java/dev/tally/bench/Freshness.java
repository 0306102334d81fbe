package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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

  /** How stale a stock writer's totals get by its trigger alone, before any time for writing. */
  static String atBest(WriterKind stock) {
    return stock.triggerSeconds == 0
        ? "An event waits up to 65 s for its minute's total, and up to a day for its day's"
        : "An event waits up to %d s for its totals to be sent".formatted(stock.triggerSeconds);
  }

  /** The delays, in milliseconds. */
  @Override
  public Optional<Histogram> of(WriteRuns.Warm warm) throws Exception {
    Workload hot = Workload.HOT;
    // So many that their own times pass as fast as the clock.
    Events events = Events.timed(hot, 0, (int) (rate * hot.span().toSeconds()), warm.totals());
    int year = hot.start().atZone(ZoneOffset.UTC).getYear();
    List<BoundStatement> selects =
        IntStream.range(0, Events.PROBES)
            .mapToObj(probe -> warm.job().select(events.probeKey(probe), year))
            .toList();
    warm.feed().publish(0, events.next());
    Meter meter = new Meter(rig, warm.jvm(), "fresh");
    long began = System.nanoTime();
    CompletableFuture<Void> published =
        CompletableFuture.runAsync(
            () -> publish(warm.feed(), events, began),
            task -> new Thread(task, "publisher").start());
    Histogram delays = watch(selects, began, published);
    // The freshest trigger has the stock writer's own label.
    WriterKind writer = warm.writer();
    meter
        .stop()
        .print(
            writer.triggerSeconds > 1 ? writer.toString() : writer.lineLabel(),
            "p50 %d ms, p99 %d ms at %,.0f events/s"
                .formatted(delays.getValueAtPercentile(50), delays.getValueAtPercentile(99), rate));
    published.join();
    warm.feed().holdClosing(events);
    warm.feed().release();
    warm.awaitStored();
    return Optional.of(delays);
  }

  private void publish(Feed feed, Events events, long began) {
    long sent = 0;
    long probes = 0;
    while (probes < lasting / PROBE_NANOS) {
      long elapsed = Math.min(System.nanoTime() - began, lasting - 1);
      for (; sent < rate * elapsed / SECOND; sent++) {
        feed.publish(sent, events.next());
      }
      for (; probes * PROBE_NANOS <= elapsed; probes++) {
        int key = (int) (probes % Events.PROBES);
        feed.publish(key, events.probe(key));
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
        long visible = 0;
        for (Row row : answers.get(key).join().currentPage()) {
          visible += ((Number) requireNonNull(row.getObject(0))).longValue();
        }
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
