package dev.tally.bench;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Holds hot reads at a steady rate, turns the reader's clock past :15, and watches the store. */
record QuarterHour(BenchServers rig, Readers readers) {
  private static final int LOOKUPS_PER_SECOND = 5_000;
  private static final int SETTLE_SECONDS = 1;
  private static final int STEADY_SECONDS = 4;
  private static final int SECONDS_AFTER = 3;

  /** Store reads a second: the mean before the turn, and the busiest second after it. */
  private record Crossing(double steady, double peak) {
    String text() {
      return "%,.0f, then %,.0f".formatted(steady, peak);
    }
  }

  void run(Report report) throws Exception {
    List<CheckedCall> calls = CheckedCall.hot(readers.hot());
    Crossing tally = cross(ReaderKind.TALLY, calls);
    Map<String, Repeats> bars = new LinkedHashMap<>();
    bars.put("Tally, after", Repeats.of(tally.peak));
    bars.put("Tally, before", Repeats.of(tally.steady));
    String against = "-";
    if (!rig.options.tallyOnly) {
      Crossing redis = cross(ReaderKind.STOCK_WITH_REDIS, calls);
      against = "With Redis: " + redis.text();
      bars.put("With Redis, after", Repeats.of(redis.peak));
      bars.put("With Redis, before", Repeats.of(redis.steady));
    }
    double ratio = tally.peak / tally.steady;
    report.judge(
        "Crossing a quarter hour",
        tally.text() + " store reads/s",
        against,
        "%.2f×".formatted(ratio),
        "≤ 1.1×",
        ratio <= 1.1);
    report.draw("Crossing a quarter hour, store reads/s", bars);
  }

  private Crossing cross(ReaderKind reader, List<CheckedCall> calls) throws Exception {
    RunningReader serving = readers.start(reader, calls, false);
    int turn = SETTLE_SECONDS + STEADY_SECONDS;
    long[] reads = new long[turn + SECONDS_AFTER + 1];
    try (HttpLoad load = serving.load()) {
      List<HttpLoad.Shot> shots = load.steady(calls, LOOKUPS_PER_SECOND, 0, reads.length - 1);
      Meter meter = new Meter(rig, serving.jvm, "quarter");
      FutureTask<Outcomes> sending = new FutureTask<>(() -> load.open(shots));
      long began = System.nanoTime();
      new Thread(sending, "load").start();
      for (int second = 0; second < reads.length; second++) {
        TimeUnit.NANOSECONDS.sleep(began + TimeUnit.SECONDS.toNanos(second) - System.nanoTime());
        reads[second] =
            serving
                .setClock(second < turn ? ReadHistory.NOW : ReadHistory.NOW + 1)
                .number("storeReads");
      }
      Outcomes outcomes = sending.get();
      long[] each =
          IntStream.range(1, reads.length)
              .mapToLong(second -> reads[second] - reads[second - 1])
              .toArray();
      meter.end(
          "store reads each second %s, turning after %d; %d of %d requests answered, p99 %.0f ms"
              .formatted(
                  Arrays.toString(each),
                  turn,
                  outcomes.that(Outcomes.Fate.ANSWERED).size(),
                  outcomes.size(),
                  outcomes.p99Millis()));
      List<CheckedCall> turned = calls.stream().map(CheckedCall::afterTheTurn).toList();
      if (!load.open(load.steady(turned, LOOKUPS_PER_SECOND, 0, 0.1)).hold(Double.MAX_VALUE)) {
        throw new IllegalStateException(serving.jvm.label + " did not answer after the turn.");
      }
      return new Crossing(
          Arrays.stream(each, SETTLE_SECONDS, turn).average().orElseThrow(),
          Arrays.stream(each, turn, each.length).max().orElseThrow());
    }
  }
}
