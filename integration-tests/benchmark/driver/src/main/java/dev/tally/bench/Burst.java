package dev.tally.bench;

import dev.tally.bench.Outcomes.Fate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cold reads at half of Tally's capacity, then at twelve times it, then at half again. */
record Burst(BenchServers rig, Readers readers) {
  private static final double NORMAL = 0.5;

  /** All but one capacity's worth of these are refused and come again, which makes twelve. */
  private static final double FIRST_ATTEMPTS = 6.5;

  private static final int DUPLICATE_ONE_IN = 5;
  private static final double BEFORE_SECONDS = 1;
  private static final double AFTER_SECONDS = 4;

  /** An answer that takes longer is of no use to its caller. */
  private static final double USEFUL_MILLIS = 1_000;

  void run(Report report) throws Exception {
    List<CheckedCall> calls = CheckedCall.cold(readers.cold(), CheckedCall.BATCH);
    RunningReader tally = readers.start(ReaderKind.TALLY, calls, true);
    double capacity = tally.capacity(calls, 3);
    lowerTheStoresPriority();
    double seconds = rig.options.seconds(5);
    double end = BEFORE_SECONDS + seconds;
    Outcomes all;
    try (HttpLoad load = tally.load()) {
      List<HttpLoad.Shot> shots =
          new ArrayList<>(load.steady(calls, NORMAL * capacity, 0, BEFORE_SECONDS));
      for (HttpLoad.Shot shot :
          load.steady(calls, FIRST_ATTEMPTS * capacity, BEFORE_SECONDS, end)) {
        CheckedCall call =
            shots.size() % DUPLICATE_ONE_IN == 0 ? shots.get(shots.size() - 1).call() : shot.call();
        shots.add(new HttpLoad.Shot(call, shot.due(), true));
      }
      shots.addAll(load.steady(calls, NORMAL * capacity, end, end + AFTER_SECONDS));
      Meter meter = new Meter(rig, tally.jvm, "burst");
      all = load.open(shots);
      meter.end(
          "%d answered (p99 %.0f ms), %d refused, %d failed"
              .formatted(
                  all.that(Fate.ANSWERED).size(),
                  all.that(Fate.ANSWERED).p99Millis(),
                  all.that(Fate.REFUSED).size(),
                  all.that(Fate.FAILED).size()));
    }
    Outcomes burst = all.dueBetween(BEFORE_SECONDS, end);
    double offered = CheckedCall.BATCH * burst.size() / seconds / capacity;
    double goodput =
        CheckedCall.BATCH
            * burst
                .that(Fate.ANSWERED)
                .where(one -> one.millis() <= USEFUL_MILLIS && one.done() / 1e9 <= end)
                .size()
            / seconds;
    report.judge(
        "A cold burst at %.1f× capacity".formatted(offered),
        "goodput %,.0f lookups/s".formatted(goodput),
        "Capacity: %,.0f".formatted(capacity),
        "%.0f%%".formatted(100 * goodput / capacity),
        "≥ 80%",
        goodput >= 0.8 * capacity);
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
    Optional<Double> recovery =
        IntStream.rangeClosed(0, (int) (10 * (AFTER_SECONDS - 1)))
            .mapToObj(tenths -> tenths / 10.0)
            .filter(after -> all.dueBetween(end + after, end + after + 1).hold(limit))
            .findFirst();
    report.judge(
        "Back to normal after the burst",
        "-",
        "-",
        recovery.map(after -> "%.1f s".formatted(after)).orElse("over 3 s"),
        "≤ 2 s",
        recovery.filter(after -> after <= 2).isPresent());
  }

  /**
   * A store on other machines cannot take the cores on which requests are sent and refused. The
   * local one's many threads would, so from here on it gets only what is left.
   */
  private void lowerTheStoresPriority() throws IOException, InterruptedException {
    ProcessHandle store = rig.servers().get("store");
    if (store == null) {
      return;
    }
    List<String> renice = new ArrayList<>(List.of("renice", "-n", "15", "-p"));
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + store.pid() + "/task"))) {
      threads.forEach(thread -> renice.add(thread.getFileName().toString()));
    }
    // Its status is not checked, because a thread may have ended since it was listed.
    new ProcessBuilder(renice)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start()
        .waitFor();
  }
}
