package dev.tally.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * What an export does to plain lookups. They come at a fixed rate, in windows in which the reader
 * is otherwise idle and in windows in which it exports without a pause.
 */
final class ExportInterference {
  private static final int LOOKUPS_PER_SECOND = 250;
  private static final double WINDOW_SECONDS = 8;

  /** A p99 is less steady than a rate, so it gets more rounds than {@code --repeats}. */
  private static final int EXTRA_ROUNDS = 2;

  private static final Duration QUIET = Duration.ofMillis(200);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private record BusyWindow(Outcomes lookups, double exportedPerSecond) {}

  private final BenchServers rig;
  private final RunningReader tally;
  private final TotalsClient client;
  private final List<CheckedCall> calls;

  /** The lookups are of another counter than the exports, so that the two share no store query. */
  ExportInterference(BenchServers rig, RunningReader tally, UsageMonth lookedUp) {
    this.rig = rig;
    this.tally = tally;
    client = new TotalsClient(tally.port);
    calls = lookedUp.ranges().stream().map(CheckedCall::single).toList();
  }

  /** A short window of each kind, after a closed loop: the windows' rate compiles too little. */
  void warmUp(UsageMonth exported) throws IOException {
    try (HttpLoad load = tally.load()) {
      load.closed(calls, RunningReader.SATURATING_REQUESTS, 0.5);
      busy(load, exported, 1);
      load.open(shots(load, 1));
    }
  }

  void run(UsageMonth exported, Report report) throws IOException {
    double seconds = rig.options.seconds(WINDOW_SECONDS);
    List<Outcomes> idle = new ArrayList<>();
    List<BusyWindow> busy = new ArrayList<>();
    try (HttpLoad load = tally.load()) {
      for (int round = 0; round < rig.options.repeats + EXTRA_ROUNDS; round++) {
        Meter meter = new Meter(rig, tally.jvm, "totals-idle");
        idle.add(load.open(shots(load, seconds)));
        meter.end("idle, " + text(idle.get(round)));

        meter = new Meter(rig, tally.jvm, "totals-busy");
        BusyWindow window = busy(load, exported, seconds);
        busy.add(window);
        meter.end(
            "exporting %,.0f keys/s, %s".formatted(window.exportedPerSecond, text(window.lookups)));
      }
    }
    report(report, idle, busy.stream().map(BusyWindow::lookups).toList());
    report.note(
        "The export meanwhile",
        Repeats.of(busy, BusyWindow::exportedPerSecond).text() + " keys/s",
        "-",
        "-");
  }

  /** A refusal is quick, so a lookup that was not answered misses the target whatever the p99. */
  private static void report(Report report, List<Outcomes> idle, List<Outcomes> busy) {
    int unanswered = busy.stream().mapToInt(Outcomes::unanswered).sum();
    Repeats idleP99 = Repeats.of(idle, Outcomes::p99Millis);
    Repeats busyP99 = Repeats.of(busy, Outcomes::p99Millis);
    double ratio = busyP99.median() / idleP99.median();
    report.judge(
        "%d single lookups/s during an export".formatted(LOOKUPS_PER_SECOND),
        "p99 "
            + busyP99.text(2)
            + " ms"
            + (unanswered > 0 ? ", " + unanswered + " unanswered" : ""),
        "Idle: " + idleP99.text(2),
        "%.2f×".formatted(ratio),
        "≤ 2×",
        ratio <= 2 && unanswered == 0);
    Repeats idleP50 = Repeats.of(idle, Outcomes::p50Millis);
    Repeats busyP50 = Repeats.of(busy, Outcomes::p50Millis);
    report.note(
        "The same, at the median",
        "p50 " + busyP50.text(2) + " ms",
        "Idle: " + idleP50.text(2),
        "%.2f×".formatted(busyP50.median() / idleP50.median()));
  }

  /** Returns once the reader is idle again. */
  private BusyWindow busy(HttpLoad load, UsageMonth exported, double seconds) throws IOException {
    List<HttpLoad.Shot> shots = shots(load, seconds);
    long end = System.nanoTime() + (long) (seconds * 1e9);
    CompletableFuture<Long> rows = new CompletableFuture<>();
    Thread exporter = new Thread(() -> exportUntil(end, exported, rows), "exports");
    exporter.setDaemon(true);
    exporter.start();
    BusyWindow window = new BusyWindow(load.open(shots), rows.join() / seconds);
    awaitIdle();
    return window;
  }

  /** The last export is broken off, and the rows that it gave are checked and counted. */
  private void exportUntil(long endNanos, UsageMonth month, CompletableFuture<Long> result) {
    try {
      long rows = 0;
      while (System.nanoTime() - endNanos < 0) {
        rows += client.export(month, () -> System.nanoTime() - endNanos < 0).rows();
      }
      result.complete(rows);
    } catch (Throwable failure) {
      result.completeExceptionally(failure);
    }
  }

  /** An export that read on after its client left would raise the idle p99, and so look good. */
  private void awaitIdle() throws IOException {
    long began = System.nanoTime();
    long reads;
    do {
      if (System.nanoTime() - began > PATIENCE.toNanos()) {
        throw new IllegalStateException("A reader still reads a minute after its client left.");
      }
      reads = tally.storeReads();
      LockSupport.parkNanos(QUIET.toNanos());
    } while (tally.storeReads() != reads);
  }

  private List<HttpLoad.Shot> shots(HttpLoad load, double seconds) {
    return load.steady(calls, LOOKUPS_PER_SECOND, 0, seconds);
  }

  private static String text(Outcomes lookups) {
    return "p50 %.2f ms and p99 %.2f ms of %,d single lookups, %d unanswered"
        .formatted(lookups.p50Millis(), lookups.p99Millis(), lookups.size(), lookups.unanswered());
  }
}
