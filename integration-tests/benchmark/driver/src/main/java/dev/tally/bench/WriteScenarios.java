package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table's rows for the write path. */
final class WriteScenarios {
  private static final String RATE = "events/s";

  /** Stands in for half the stock writer's rate when that is neither measured nor given. */
  private static final int FRESH_RATE_ALONE = 10_000;

  private final BenchServers rig;
  private final Options options;
  private final Report report;
  private final WriteRuns runs;
  private @Nullable Map<WriterKind, Repeats> hotRates;

  WriteScenarios(BenchServers rig, Report report) {
    this.rig = rig;
    this.options = rig.options;
    this.report = report;
    runs = new WriteRuns(rig);
  }

  void hot() throws Exception {
    Map<WriterKind, Repeats> rates = hotRates();
    String workload = "Hot writes: 10,000 keys (Zipf)";
    report.ratio(workload, RATE, tally(rates), "Stock", rates.get(WriterKind.STOCK), 3);
    if (!options.tallyOnly) {
      report.ratio(
          "The same, against the ceiling",
          RATE,
          tally(rates),
          "Ceiling",
          rates.get(WriterKind.CEILING),
          0.5);
    }
    report.draw(workload + ", " + RATE, rates);
  }

  void counters() throws Exception {
    Map<WriterKind, Repeats> rates = hotRates();
    report.ratio(
        "1,000 counters, the same 3 matching",
        RATE,
        requireNonNull(rates.get(WriterKind.TALLY_WITH_MANY_COUNTERS)),
        "3 counters",
        tally(rates),
        0.9);
  }

  void ids() throws Exception {
    againstStock("Hot writes with ids", Workload.IDS, 1.5);
  }

  void wide() throws Exception {
    againstStock("Wide writes: 1M keys, uniform", Workload.WIDE, 1);
  }

  void forty() throws Exception {
    WriteRuns.Drain run = runs.drain(WriterKind.TALLY, Workload.FORTY);
    double percent = 100.0 * run.storeWrites() / run.increments();
    report.judge(
        "40 hot keys",
        "%,d store writes".formatted(run.storeWrites()),
        "%,d increments".formatted(run.increments()),
        "%.3f%%".formatted(percent),
        "≤ 1%",
        percent <= 1);
  }

  void fresh() throws Exception {
    double rate = freshRate();
    Map<WriterKind, Repeats> p99 =
        Repeats.interleaved(
            contenders(),
            1,
            writer ->
                runs.run(writer, Workload.HOT, new Freshness(rig, rate)).getValueAtPercentile(99));
    String workload = "Freshness at %,.0f events/s".formatted(rate);
    String own = "p99 " + tally(p99).text() + " ms";
    Repeats stock = p99.get(WriterKind.STOCK);
    if (stock == null) {
      report.note(workload, own, "-", "-");
    } else {
      double ratio = tally(p99).median() / stock.median();
      report.judge(
          workload,
          own,
          "Stock: " + stock.text(),
          "%.2f×".formatted(ratio),
          "≤ 1×; aim for 1 s",
          ratio <= 1);
    }
    report.draw(workload + ", p99 in ms (less is better)", p99);
  }

  void growth() throws Exception {
    WriteRuns.Drain all = runs.drain(WriterKind.TALLY, Workload.HOT);
    WriteRuns.Drain fewerEvents = runs.drain(WriterKind.TALLY, Workload.TENTH_OF_EVENTS);
    WriteRuns.Drain fewerKeys = runs.drain(WriterKind.TALLY, Workload.TENTH_OF_KEYS);
    tenfold("events", all, fewerEvents);
    tenfold("keys", fewerEvents, fewerKeys);
  }

  /** A contender that outgrows its heap ends, and fails the run. */
  private void tenfold(String what, WriteRuns.Drain large, WriteRuns.Drain small) {
    double ratio = large.seconds() / small.seconds();
    String text = "%.1f s, heap %d MB";
    report.judge(
        "Ten times the " + what,
        text.formatted(large.seconds(), large.heapMegabytes()),
        "A tenth: " + text.formatted(small.seconds(), small.heapMegabytes()),
        "%.2f×".formatted(ratio),
        "≤ 10×",
        ratio <= 10);
  }

  private double freshRate() throws Exception {
    if (options.freshRate > 0) {
      return options.freshRate;
    }
    if (options.tallyOnly) {
      return FRESH_RATE_ALONE;
    }
    Repeats stock = hotRates == null ? null : hotRates.get(WriterKind.STOCK);
    return (stock == null ? runs.drain(WriterKind.STOCK, Workload.HOT).rate() : stock.median()) / 2;
  }

  /** Two rows share Tally's runs of the hot workload, so their contenders take turns together. */
  private Map<WriterKind, Repeats> hotRates() throws Exception {
    if (hotRates == null) {
      List<WriterKind> writers = new ArrayList<>(List.of(WriterKind.TALLY));
      if (options.only.contains(Scenario.COUNTERS)) {
        writers.add(WriterKind.TALLY_WITH_MANY_COUNTERS);
      }
      if (options.only.contains(Scenario.HOT) && !options.tallyOnly) {
        writers.addAll(List.of(WriterKind.STOCK, WriterKind.CEILING));
      }
      hotRates = rates(writers, Workload.HOT);
    }
    return hotRates;
  }

  private void againstStock(String title, Workload workload, double least) throws Exception {
    Map<WriterKind, Repeats> rates = rates(contenders(), workload);
    report.ratio(title, RATE, tally(rates), "Stock", rates.get(WriterKind.STOCK), least);
    report.draw(title + ", " + RATE, rates);
  }

  private Map<WriterKind, Repeats> rates(List<WriterKind> writers, Workload workload)
      throws Exception {
    return Repeats.interleaved(
        writers, options.repeats, writer -> runs.drain(writer, workload).rate());
  }

  private List<WriterKind> contenders() {
    return options.tallyOnly
        ? List.of(WriterKind.TALLY)
        : List.of(WriterKind.TALLY, WriterKind.STOCK);
  }

  private static Repeats tally(Map<WriterKind, Repeats> samples) {
    return requireNonNull(samples.get(WriterKind.TALLY));
  }
}
