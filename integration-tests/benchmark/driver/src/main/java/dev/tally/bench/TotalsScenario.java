package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import dev.tally.bench.contender.Message;
import dev.tally.scylla.CqlCommitStore;
import dev.tally.scylla.StoreSession;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;

/** The table's rows for answers that fold many keys, from a reader with a small heap. */
final class TotalsScenario {
  private static final int HEAP_MEGABYTES = 256;
  private static final ZoneId UTC = ZoneId.of("UTC");
  private static final ZoneId OSLO = ZoneId.of("Europe/Oslo");
  private static final int CUSTOMER_REQUESTS = 500;
  private static final int LEAST_CUSTOMER_REQUESTS = 100;
  private static final int WARMING_CUSTOMER_REQUESTS = 50;
  private static final double LEAST_SHARE_OF_LOOKUPS = 0.7;

  /** Beyond it, the ranked counter would have more keys than {@code /v1/top} takes. */
  private static final double LARGEST_SCALE = 2;

  private enum Way {
    LOOKUPS,
    ONE_REQUEST
  }

  private final BenchServers rig;
  private final Report report;
  private final RunningReader tally;
  private final TotalsClient client;
  private final SplittableRandom random = new SplittableRandom(6);

  private TotalsScenario(BenchServers rig, Report report, RunningReader tally) {
    this.rig = rig;
    this.report = report;
    this.tally = tally;
    client = new TotalsClient(tally.port);
  }

  static void run(BenchServers rig, Report report) throws Exception {
    double scale = Math.min(rig.options.scale, LARGEST_SCALE);
    UsageHistory usage = new UsageHistory(1, "usage", (int) Math.round(50_000 * scale), 50);
    UsageHistory exported = new UsageHistory(2, "exported", (int) Math.round(10_000 * scale), 1);
    UsageHistory ranked = new UsageHistory(3, "ranked", (int) Math.round(2_500 * scale), 1);
    RunningReader tally = serve(rig, List.of(usage, exported, ranked));
    new TotalsScenario(rig, report, tally)
        .measure(
            new UsageMonth(usage, UTC),
            List.of(new UsageMonth(exported, UTC), new UsageMonth(exported, OSLO)),
            new UsageMonth(ranked, UTC));
    tally.jvm.ask("stop");
  }

  /** Loads the histories, which are in the order of their ids, and starts a reader over them. */
  private static RunningReader serve(BenchServers rig, List<UsageHistory> histories)
      throws Exception {
    String keyspace = rig.keyspace();
    Settings settings =
        rig.topics(keyspace, histories.stream().map(UsageHistory::definition).toList());
    long began = System.nanoTime();
    try (StoreSession session = StoreSession.connect(settings.store(), Duration.ofMinutes(1))) {
      UsageLoader loader = new UsageLoader(new CqlCommitStore(session));
      for (UsageHistory history : histories) {
        loader.load(history);
      }
    }
    long written = System.nanoTime();
    StoreFiles.settle(rig, keyspace);
    System.out.printf(
        "   Loaded %,d keys in %.0f s, and compacted for %.0f s more%n",
        histories.stream().mapToInt(UsageHistory::keys).sum(),
        (written - began) / 1e9,
        (System.nanoTime() - written) / 1e9);
    return new RunningReader(
        rig,
        rig.contender("Totals reader", "driver", ReaderKind.SERVICE, HEAP_MEGABYTES),
        Message.named("start")
            .with("settings", rig.file(settings))
            .with("stock", false)
            .with("bypassCache", rig.isScylla()));
  }

  private void measure(UsageMonth usage, List<UsageMonth> exports, UsageMonth ranked)
      throws Exception {
    ExportInterference interference = new ExportInterference(rig, tally, ranked);
    List<List<CheckedCall>> baselines = exports.stream().map(TotalsScenario::batches).toList();
    ReadWarmUp.run(
        rig,
        tally.jvm,
        () -> {
          for (List<CheckedCall> batches : baselines) {
            tally.capacity(batches, 2);
          }
          client.byProduct(usage, someCustomers(usage, WARMING_CUSTOMER_REQUESTS));
          client.top(ranked);
          for (UsageMonth month : exports) {
            interference.warmUp(month);
          }
        });
    oneCustomer(usage);
    for (UsageMonth month : exports) {
      export(month);
    }
    top(ranked);
    interference.run(exports.get(0), report);
  }

  private void oneCustomer(UsageMonth month) throws IOException {
    int requests = Math.max(LEAST_CUSTOMER_REQUESTS, rig.options.scaled(CUSTOMER_REQUESTS));
    List<Outcomes> runs = new ArrayList<>();
    for (int repeat = 0; repeat < rig.options.repeats; repeat++) {
      Meter meter = new Meter(rig, tally.jvm, "totals-customer");
      long readsBefore = tally.storeReads();
      Outcomes run = client.byProduct(month, someCustomers(month, requests));
      runs.add(run);
      meter.end(
          "p50 %.1f ms and p99 %.1f ms for one customer, %.0f store reads each"
              .formatted(
                  run.p50Millis(),
                  run.p99Millis(),
                  (tally.storeReads() - readsBefore) / (double) requests));
    }
    Repeats p99 = Repeats.of(runs, Outcomes::p99Millis);
    report.judge(
        "One customer's %d keys among %,d, heap %d MB"
            .formatted(UsageHistory.PRODUCTS.size(), month.history.keys(), HEAP_MEGABYTES),
        "p99 %s ms, p50 %.1f"
            .formatted(p99.text(1), Repeats.of(runs, Outcomes::p50Millis).median()),
        "-",
        "%.1f ms".formatted(p99.median()),
        "≤ 50 ms",
        p99.median() <= 50);
  }

  private void export(UsageMonth month) throws Exception {
    List<TotalsClient.Export> runs = new ArrayList<>();
    againstLookups(
        "Export of %,d keys, a month in %s".formatted(month.history.keys(), month.zone),
        "export-" + month.zone.getId().toLowerCase(Locale.ROOT).replace('/', '-'),
        month,
        () -> {
          TotalsClient.Export run = client.export(month);
          runs.add(run);
          return run.keysPerSecond();
        });
    Repeats first = Repeats.of(runs, TotalsClient.Export::firstRowSeconds);
    report.judge(
        "The first rows of that export",
        first.text(2) + " s",
        "-",
        "%.2f s".formatted(first.median()),
        "≤ 2 s",
        first.median() <= 2);
  }

  private void top(UsageMonth month) throws Exception {
    againstLookups(
        "Top of %,d keys".formatted(month.history.keys()), "top", month, () -> client.top(month));
  }

  /** One request for all of a month's keys takes turns with lookups of them. */
  private void againstLookups(
      String title, String name, UsageMonth month, Callable<Double> keysPerSecond)
      throws Exception {
    List<CheckedCall> batches = batches(month);
    Map<Way, Repeats> rates =
        Repeats.interleaved(
            List.of(Way.values()),
            rig.options.repeats,
            way ->
                way == Way.LOOKUPS
                    ? metered(name + "-lookups", month, () -> lookupsPerSecond(batches))
                    : metered(name, month, keysPerSecond));
    report.ratio(
        "%s, heap %d MB".formatted(title, HEAP_MEGABYTES),
        "keys/s",
        requireNonNull(rates.get(Way.ONE_REQUEST)),
        "Cold lookups, saturated",
        rates.get(Way.LOOKUPS),
        LEAST_SHARE_OF_LOOKUPS);
  }

  private double metered(String name, UsageMonth month, Callable<Double> keysPerSecond)
      throws Exception {
    Meter meter = new Meter(rig, tally.jvm, "totals-" + name);
    long readsBefore = tally.storeReads();
    double rate = keysPerSecond.call();
    double reads = (tally.storeReads() - readsBefore) / (double) month.history.keys();
    meter.end("%,.0f keys/s, %.3f store reads each (%s)".formatted(rate, reads, name));
    return rate;
  }

  /** With no limit on latency, which would lower the rate that an export is held to. */
  private double lookupsPerSecond(List<CheckedCall> batches) throws IOException {
    try (HttpLoad load = tally.load()) {
      Outcomes outcomes = load.eachOnce(batches, RunningReader.SATURATING_REQUESTS);
      if (outcomes.unanswered() > 0) {
        throw new IllegalStateException(
            "%s left %d batches of lookups unanswered, so their rate is no baseline."
                .formatted(tally.jvm.label, outcomes.unanswered()));
      }
      return outcomes.lookupsPerSecond();
    }
  }

  private static List<CheckedCall> batches(UsageMonth month) {
    return CheckedCall.batches(month.ranges(), CheckedCall.BATCH);
  }

  /** Drawn from those who have events. */
  private int[] someCustomers(UsageMonth month, int count) {
    int oneIn = month.history.activeOneIn();
    return random.ints(count, 0, month.history.customers() / oneIn).map(n -> n * oneIn).toArray();
  }
}
