package dev.tally.bench;

import dev.tally.bench.Outcomes.Fate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Cold reads at half of Tally's capacity, then at twelve times it, then at half again. */
record Burst(BenchServers rig, Readers readers) {
  private static final double NORMAL = 0.5;

  /** All but one capacity's worth of these are refused and come again, which makes twelve. */
  private static final double FIRST_ATTEMPTS = 6.5;

  /** This makes four. It has no target. */
  private static final double MILD_FIRST_ATTEMPTS = 2.5;

  /** Beside the store's many threads, one would get too little of a core to send the burst. */
  private static final int SENDERS = 4;

  private static final int DUPLICATE_ONE_IN = 5;
  private static final double BEFORE_SECONDS = 1;
  private static final double AFTER_SECONDS = 4;

  /** An answer that takes longer is of no use to its caller. */
  private static final double USEFUL_MILLIS = 1_000;

  /** The outcomes of a burst that lasted some seconds, and of the load around it. */
  private record Trial(Outcomes all, double seconds, double capacity) {
    double end() {
      return BEFORE_SECONDS + seconds;
    }

    Outcomes burst() {
      return all.dueBetween(BEFORE_SECONDS, end());
    }

    double goodput() {
      Outcomes useful =
          burst()
              .that(Fate.ANSWERED)
              .where(one -> one.millis() <= USEFUL_MILLIS && one.done() / 1e9 <= end());
      return CheckedCall.BATCH * useful.size() / seconds;
    }

    /** The seconds from its end until a full second is within the limit. */
    Optional<Double> recovery(int p99Millis) {
      return IntStream.rangeClosed(0, (int) (10 * (AFTER_SECONDS - 1)))
          .mapToObj(tenths -> tenths / 10.0)
          .filter(after -> all.dueBetween(end() + after, end() + after + 1).hold(p99Millis))
          .findFirst();
    }

    String title() {
      return "A cold burst at %.1f× capacity"
          .formatted(CheckedCall.BATCH * burst().size() / seconds / capacity);
    }

    String goodputText() {
      return "goodput %,.0f lookups/s".formatted(goodput());
    }

    String capacityText() {
      return "Capacity: %,.0f".formatted(capacity);
    }

    String shareText() {
      return "%.0f%%".formatted(100 * goodput() / capacity);
    }
  }

  void run(Report report) throws Exception {
    List<CheckedCall> calls = CheckedCall.cold(readers.cold(), CheckedCall.BATCH);
    RunningReader tally = readers.start(ReaderKind.TALLY, calls, true);
    tally.warmUp(calls, FIRST_ATTEMPTS);
    Trial mild = trial(tally, calls, MILD_FIRST_ATTEMPTS, 0);
    report.note(mild.title(), mild.goodputText(), mild.capacityText(), mild.shareText());
    report.note("Back to normal after that", "-", "-", text(mild.recovery(rig.options.p99Millis)));
    judge(trial(tally, calls, FIRST_ATTEMPTS, mild.capacity), report);
  }

  private Trial trial(
      RunningReader tally, List<CheckedCall> calls, double firstAttempts, double knownCapacity)
      throws Exception {
    double gauged = Math.max(knownCapacity, tally.capacity(calls, 2));
    double seconds = rig.options.seconds(5);
    double end = BEFORE_SECONDS + seconds;
    Outcomes all;
    try (HttpLoad load = tally.load()) {
      List<HttpLoad.Shot> shots =
          new ArrayList<>(load.steady(calls, NORMAL * gauged, 0, BEFORE_SECONDS));
      for (HttpLoad.Shot shot : load.steady(calls, firstAttempts * gauged, BEFORE_SECONDS, end)) {
        CheckedCall call =
            shots.size() % DUPLICATE_ONE_IN == 0 ? shots.get(shots.size() - 1).call() : shot.call();
        shots.add(new HttpLoad.Shot(call, shot.due(), true));
      }
      shots.addAll(load.steady(calls, NORMAL * gauged, end, end + AFTER_SECONDS));
      Meter meter = new Meter(rig, tally.jvm, "burst");
      all = send(tally, shots);
      meter.end(
          "%d answered (p99 %.0f ms), %d refused, %d failed"
              .formatted(
                  all.that(Fate.ANSWERED).size(),
                  all.that(Fate.ANSWERED).p99Millis(),
                  all.that(Fate.REFUSED).size(),
                  all.that(Fate.FAILED).size()));
    }
    // A capacity that was gauged too low would flatter the goodput.
    return new Trial(all, seconds, Math.max(gauged, tally.capacity(calls, 2)));
  }

  private static Outcomes send(RunningReader tally, List<HttpLoad.Shot> shots) throws Exception {
    CyclicBarrier connected = new CyclicBarrier(SENDERS);
    List<FutureTask<Outcomes>> senders = new ArrayList<>();
    for (int first = 0; first < SENDERS; first++) {
      List<HttpLoad.Shot> share =
          IntStream.iterate(first, i -> i < shots.size(), i -> i + SENDERS)
              .mapToObj(shots::get)
              .toList();
      FutureTask<Outcomes> sender =
          new FutureTask<>(
              () -> {
                try (HttpLoad load = tally.load()) {
                  connected.await(1, TimeUnit.MINUTES);
                  return load.open(share);
                }
              });
      senders.add(sender);
      new Thread(sender, "load").start();
    }
    List<Outcomes.CallOutcome> all = new ArrayList<>();
    for (FutureTask<Outcomes> sender : senders) {
      all.addAll(sender.get().all());
    }
    return new Outcomes(all);
  }

  private static String text(Optional<Double> recovery) {
    return recovery.map(after -> "%.1f s".formatted(after)).orElse("over 3 s");
  }

  private void judge(Trial trial, Report report) {
    Outcomes burst = trial.burst();
    report.judge(
        trial.title(),
        trial.goodputText(),
        trial.capacityText(),
        trial.shareText(),
        "≥ 80%",
        trial.goodput() >= 0.8 * trial.capacity);
    Outcomes refused = burst.that(Fate.REFUSED);
    int failed = burst.that(Fate.FAILED).size();
    int limit = rig.options.p99Millis;
    report.judge(
        "The rest of the burst",
        "%,d refused, %,d failed".formatted(refused.size(), failed),
        "-",
        "p99 %.0f ms".formatted(refused.p99Millis()),
        "Refused within " + limit + " ms",
        failed == 0 && refused.p99Millis() <= limit);
    Optional<Double> recovery = trial.recovery(limit);
    report.judge(
        "Back to normal after the burst",
        "-",
        "-",
        text(recovery),
        "≤ 2 s",
        recovery.filter(after -> after <= 2).isPresent());
  }
}
