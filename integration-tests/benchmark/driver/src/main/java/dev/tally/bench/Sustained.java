package dev.tally.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gives one job round after round of payments, each from new users, so that the store flushes and
 * compacts and the ids pile up. The clock never stops: it also runs while a round is produced.
 */
final class Sustained implements WriteRuns.Measurement<List<Double>> {
  private static final int ROUNDS = 4;

  private final BenchServers rig;

  Sustained(BenchServers rig) {
    this.rig = rig;
  }

  /** The events/s of each round. */
  @Override
  public Optional<List<Double>> of(WriteRuns.Warm warm) throws Exception {
    int count = Workload.PAYMENTS.events(rig.options);
    List<Double> rates = new ArrayList<>();
    Instant start = Instant.now();
    Meter meter = new Meter(rig, warm.jvm(), "sustained");
    for (int round = 0; round < ROUNDS; round++) {
      long began = System.nanoTime();
      warm.feed().hold(Events.timed(Workload.PAYMENTS, round, count, warm.totals()));
      warm.feed().release();
      rates.add(count / ((warm.awaitStored() - began) / 1e9));
    }
    String rounds = rates.stream().map("%,.0f"::formatted).collect(joining(", then "));
    meter.stop().print("Tally, sustained", rounds + " events/s");
    System.out.printf("      The store compacted %,d MB meanwhile%n", compactedBytes(start) >> 20);
    return Optional.of(rates);
  }

  int events() {
    return ROUNDS * Workload.PAYMENTS.events(rig.options);
  }

  /** What the node that answers has read in finished compactions. */
  private long compactedBytes(Instant since) {
    long bytes = 0;
    for (Row row :
        rig.cql().execute("SELECT compacted_at, bytes_in FROM system.compaction_history")) {
      bytes += requireNonNull(row.getInstant(0)).isAfter(since) ? row.getLong(1) : 0;
    }
    return bytes;
  }
}
