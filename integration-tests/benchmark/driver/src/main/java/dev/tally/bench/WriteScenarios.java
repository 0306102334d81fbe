package dev.tally.bench;

import static dev.tally.bench.WriterKind.CEILING;
import static dev.tally.bench.WriterKind.STOCK_AT_WINDOW_END;
import static dev.tally.bench.WriterKind.STOCK_EVERY_10_S;
import static dev.tally.bench.WriterKind.STOCK_EVERY_1_S;
import static dev.tally.bench.WriterKind.STORE_LIMIT;
import static dev.tally.bench.WriterKind.TALLY;
import static dev.tally.bench.WriterKind.TALLY_ITEMIZED;
import static dev.tally.bench.WriterKind.TALLY_WITH_EXPRESSION;
import static dev.tally.bench.WriterKind.TALLY_WITH_MANY_COUNTERS;
import static dev.tally.bench.WriterKind.TUNED;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table's rows for the write path. */
final class WriteScenarios {
  private static final String RATE = "events/s";

  /** The stock writer, entered with the trigger that is tried first. */
  private static final WriterKind STOCK = STOCK_AT_WINDOW_END;

  /** What release 0.1.0 did with a year of real flights, on two cores shared with the store. */
  private static final int RELEASED_HISTORY_RATE = 4_100;

  private final BenchServers rig;
  private final Options options;
  private final Report report;
  private final WriteRuns runs;
  private @Nullable WriterRace paymentsRace;
  private @Nullable WriterRace hotRace;

  WriteScenarios(BenchServers rig, WriteRuns runs, Report report) {
    this.rig = rig;
    this.options = rig.options;
    this.report = report;
    this.runs = runs;
  }

  void payments() throws Exception {
    WriterRace race = paymentsRace();
    String title = "Payments: a key for each user and card";
    againstStock(title, race, 2.5);
    against("The same, against the store's limit", race, STORE_LIMIT, 0.6);
    report.draw(title + ", " + RATE, race.rates());
  }

  void itemized() throws Exception {
    WriterRace race = paymentsRace();
    Repeats rates = race.figures(TALLY_ITEMIZED, Drain::rate);
    report.ratio(
        "Payments, with all three counters itemized", RATE, rates, "Plain", tally(race), 0.5);
  }

  void history() throws Exception {
    WriterRace race = race(Workload.HISTORY, List.of(TALLY, STORE_LIMIT, STOCK));
    String title = "History: a year of flights, by aircraft";
    againstStock(title, race, 5);
    report.ratio(
        "The same, against release 0.1.0",
        RATE,
        tally(race),
        "Recorded on 2 cores",
        Repeats.of(RELEASED_HISTORY_RATE),
        10);
    beside("The same, against the store's limit", race, STORE_LIMIT);
    Repeats writes = race.figures(TALLY, drain -> drain.traffic().writes());
    report.judge(
        "Store writes of that history",
        writes.text(),
        race.stock()
            .map(stock -> stock + ": " + race.figures(stock, run -> run.traffic().writes()).text())
            .orElse("-"),
        "%,.0f".formatted(writes.median()),
        "≤ 40,000",
        writes.median() <= 40_000);
    report.draw(title + ", " + RATE, race.rates());
    report.draw(
        "Store writes of that history (fewer is better)", race.all(run -> run.traffic().writes()));
  }

  void sustained() throws Exception {
    Sustained load = new Sustained(rig);
    List<Double> rounds = runs.run(TALLY, Workload.PAYMENTS, load).orElseThrow();
    double rate = rounds.size() / rounds.stream().mapToDouble(round -> 1 / round).sum();
    double first = rounds.get(0);
    double last = rounds.get(rounds.size() - 1);
    String title = "Payments from new users, sustained for %.0f s".formatted(load.events() / rate);
    String own = "%,.0f %s".formatted(rate, RATE);
    report.note(
        title,
        own,
        "First round: %,.0f; last: %,.0f".formatted(first, last),
        "last %.2f× first".formatted(last / first));
    Map<WriterKind, Repeats> bars = new LinkedHashMap<>(Map.of(TALLY, Repeats.of(rate)));
    if (paymentsRace != null && paymentsRace.has(STORE_LIMIT)) {
      Repeats limit = paymentsRace.figures(STORE_LIMIT, Drain::rate);
      report.note(
          "The same, against the store's limit for one round",
          own,
          STORE_LIMIT + ": " + limit.text(),
          "%.2f×".formatted(rate / limit.median()));
      bars.put(STORE_LIMIT, limit);
      report.draw(title + ", " + RATE, bars);
    }
  }

  void hot() throws Exception {
    WriterRace race = hotRace();
    String title = "Hot writes: 10,000 keys (Zipf)";
    againstStock(title, race, 4);
    against("The same, against the tuned writer", race, TUNED, 1);
    against("The same, against the ceiling", race, CEILING, 0.5);
    report.draw(title + ", " + RATE, race.rates());
  }

  void counters() throws Exception {
    WriterRace race = hotRace();
    report.ratio(
        "1,000 counters, the same 3 matching",
        RATE,
        race.figures(TALLY_WITH_MANY_COUNTERS, Drain::rate),
        "3 counters",
        tally(race),
        0.9);
  }

  void expression() throws Exception {
    WriterRace race = race(Workload.ORDERS, List.of(TALLY, TALLY_WITH_EXPRESSION));
    Repeats rates = race.figures(TALLY_WITH_EXPRESSION, Drain::rate);
    report.ratio("A sum of quantity * price", RATE, rates, "A plain sum", tally(race), 0.8);
    Repeats micros = race.figures(TALLY_WITH_EXPRESSION, Drain::cpuMicros);
    Repeats plain = race.figures(TALLY, Drain::cpuMicros);
    report.note(
        "The job's CPU for such an event",
        micros.text(2) + " µs",
        "A plain sum: " + plain.text(2),
        "%.2f×".formatted(micros.median() / plain.median()));
  }

  void ids() throws Exception {
    WriterRace race = race(Workload.IDS, List.of(TALLY, STOCK, TUNED));
    String title = "Hot writes with ids";
    againstStock(title, race, 1.5);
    beside("The same, against the tuned writer", race, TUNED);
    Repeats micros = race.figures(TALLY, Drain::cpuMicros);
    report.judge(
        "The job's CPU for an event with an id",
        micros.text(1) + " µs",
        race.has(TUNED)
            ? "%s: %.1f".formatted(TUNED, race.figures(TUNED, Drain::cpuMicros).median())
            : "-",
        "%.1f µs".formatted(micros.median()),
        "≤ 8 µs",
        micros.median() <= 8);
    report.draw(title + ", " + RATE, race.rates());
    report.draw(
        "The job's CPU for an event with an id, in µs (less is better)",
        race.all(Drain::cpuMicros));
  }

  void wide() throws Exception {
    WriterRace race = race(Workload.WIDE, List.of(TALLY, STOCK));
    String title = "Wide writes: 1M keys, uniform";
    againstStock(title, race, 1);
    report.draw(title + ", " + RATE, race.rates());
  }

  void forty() throws Exception {
    Drain run = runs.drain(TALLY, Workload.FORTY);
    double percent = 100.0 * run.traffic().writes() / run.increments();
    report.judge(
        "40 hot keys",
        "%,d store writes".formatted(run.traffic().writes()),
        "%,d increments".formatted(run.increments()),
        "%.3f%%".formatted(percent),
        "≤ 1%",
        percent <= 1);
  }

  void fresh() throws Exception {
    Freshness freshness = new Freshness(rig, options.freshRate());
    Map<WriterKind, Repeats> p99 =
        Repeats.interleaved(
            options.tallyOnly ? List.of(TALLY) : List.of(TALLY, STOCK_EVERY_1_S, STOCK_EVERY_10_S),
            1,
            writer ->
                runs.run(writer, Workload.HOT, freshness).orElseThrow().getValueAtPercentile(99));
    String title = "Freshness at %,d events/s".formatted(options.freshRate());
    double millis = requireNonNull(p99.get(TALLY)).median();
    String own = "p99 %,.0f ms".formatted(millis);
    report.judge(title, own, "-", "%.2f s".formatted(millis / 1e3), "≤ 1.5 s", millis <= 1_500);
    if (!options.tallyOnly) {
      for (WriterKind stock : List.of(STOCK_EVERY_1_S, STOCK_EVERY_10_S)) {
        Repeats other = requireNonNull(p99.get(stock));
        double ratio = millis / other.median();
        report.judge(
            "The same, against the stock writer",
            own,
            stock + ": " + other.text(),
            "%.2f×".formatted(ratio),
            "≤ 1×",
            ratio <= 1);
      }
      report.note(
          "The same, by the trigger alone", own, STOCK_AT_WINDOW_END + ": up to 65,000", "-");
    }
    report.draw(title + ", p99 in ms (less is better)", p99);
  }

  void growth() throws Exception {
    Drain all = hotRace == null ? runs.drain(TALLY, Workload.HOT) : hotRace.of(TALLY).get(0);
    Drain fewerEvents = runs.drain(TALLY, Workload.TENTH_OF_EVENTS);
    Drain fewerKeys = runs.drain(TALLY, Workload.TENTH_OF_KEYS);
    tenfold("events", all, fewerEvents);
    tenfold("keys", fewerEvents, fewerKeys);
  }

  /** A contender that outgrows its heap ends, and fails the run. */
  private void tenfold(String what, Drain large, Drain small) {
    double ratio = large.seconds() / small.seconds();
    String text = "%.1f s, heap %d MB";
    report.judge(
        "Ten times the " + what,
        text.formatted(large.seconds(), large.cost().heapMegabytes()),
        "A tenth: " + text.formatted(small.seconds(), small.cost().heapMegabytes()),
        "%.2f×".formatted(ratio),
        "≤ 10×",
        ratio <= 10);
  }

  /** Two scenarios share Tally's runs of plain payments, so their writers race together. */
  private WriterRace paymentsRace() throws Exception {
    if (paymentsRace == null) {
      List<WriterKind> writers = new ArrayList<>(List.of(TALLY));
      if (options.only.contains(Scenario.ITEMIZED)) {
        writers.add(TALLY_ITEMIZED);
      }
      if (options.only.contains(Scenario.PAYMENTS)) {
        writers.addAll(List.of(STORE_LIMIT, STOCK));
      }
      paymentsRace = race(Workload.PAYMENTS, writers);
    }
    return paymentsRace;
  }

  /** Two scenarios share Tally's runs of the hot workload, so their writers race together. */
  private WriterRace hotRace() throws Exception {
    if (hotRace == null) {
      List<WriterKind> writers = new ArrayList<>(List.of(TALLY));
      if (options.only.contains(Scenario.COUNTERS)) {
        writers.add(TALLY_WITH_MANY_COUNTERS);
      }
      if (options.only.contains(Scenario.HOT)) {
        writers.addAll(List.of(STOCK, TUNED, CEILING));
      }
      hotRace = race(Workload.HOT, writers);
    }
    return hotRace;
  }

  private WriterRace race(Workload workload, List<WriterKind> writers) throws Exception {
    return WriterRace.run(runs, options, workload, writers);
  }

  private void againstStock(String title, WriterRace race, double least) {
    WriterKind stock = race.stock().orElse(STOCK);
    report.ratio(title, RATE, tally(race), stock.toString(), race.rates().get(stock), least);
  }

  private void against(String title, WriterRace race, WriterKind other, double least) {
    if (race.has(other)) {
      report.ratio(title, RATE, tally(race), other.toString(), race.rates().get(other), least);
    }
  }

  /** A ratio that has no target. */
  private void beside(String title, WriterRace race, WriterKind other) {
    if (race.has(other)) {
      Repeats rates = race.figures(other, Drain::rate);
      report.note(
          title,
          tally(race).text() + " " + RATE,
          other + ": " + rates.text(),
          "%.2f×".formatted(tally(race).median() / rates.median()));
    }
  }

  private static Repeats tally(WriterRace race) {
    return race.figures(TALLY, Drain::rate);
  }
}
