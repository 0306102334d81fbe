package dev.tally.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gives one job round after round of payments, each from new users, so that the store flushes and
 * compacts and the ids pile up. The clock never stops: it also runs while a round is produced.
 */
final class Sustained implements WriteRuns.Measurement<List<Double>> {
  private static final int ROUNDS_IN_A_THIRD = 2;

  private final BenchServers rig;

  Sustained(BenchServers rig) {
    this.rig = rig;
  }

  /** The events/s of each third. */
  @Override
  public Optional<List<Double>> of(WriteRuns.Warm warm) throws Exception {
    int count = Workload.PAYMENTS.events(rig.options);
    List<Double> rates = new ArrayList<>();
    Meter meter = new Meter(rig, warm.jvm(), "sustained");
    for (int third = 0; third < 3; third++) {
      long began = System.nanoTime();
      for (int i = 0; i < ROUNDS_IN_A_THIRD; i++) {
        int round = third * ROUNDS_IN_A_THIRD + i;
        warm.feed().hold(Events.timed(Workload.PAYMENTS, round, count, warm.totals()));
        warm.feed().release();
        warm.awaitStored();
      }
      rates.add(ROUNDS_IN_A_THIRD * count / ((System.nanoTime() - began) / 1e9));
    }
    String thirds = rates.stream().map("%,.0f"::formatted).collect(joining(", then "));
    meter.stop().print("Tally, sustained", thirds + " events/s");
    return Optional.of(rates);
  }

  int events() {
    return 3 * ROUNDS_IN_A_THIRD * Workload.PAYMENTS.events(rig.options);
  }
}
