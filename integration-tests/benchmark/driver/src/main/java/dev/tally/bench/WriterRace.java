package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The runs of several writers on one workload, with the stock writer at its best trigger. */
final class WriterRace {
  /** A baseline that takes longer than this runs only once. */
  private static final double SLOW_SECONDS = 45;

  private final Map<WriterKind, List<Drain>> drains = new EnumMap<>(WriterKind.class);

  private WriterRace() {}

  /**
   * Each writer has a turn in every round, and each round another goes first. If the stock writer
   * is among them, its first turn is the trial of its triggers.
   */
  static WriterRace run(
      WriteRuns runs, Options options, Workload workload, List<WriterKind> entered)
      throws Exception {
    WriterRace race = new WriterRace();
    List<WriterKind> writers =
        entered.stream().filter(writer -> writer.isTally() || !options.tallyOnly).toList();
    for (int round = 0; round < options.repeats; round++) {
      for (int i = 0; i < writers.size(); i++) {
        WriterKind writer = writers.get((round + i) % writers.size());
        boolean isStock = WriterKind.STOCK.contains(writer);
        if (round == 0) {
          race.add(isStock ? bestTrigger(runs, workload) : runs.drain(writer, workload));
        } else {
          Drain first = race.of(isStock ? race.stock().orElseThrow() : writer).get(0);
          if (writer.isTally() || first.seconds() <= SLOW_SECONDS) {
            race.add(runs.drain(first.writer(), workload));
          }
        }
      }
    }
    return race;
  }

  /** The stock writer at the trigger that won, if it ran. */
  Optional<WriterKind> stock() {
    return WriterKind.STOCK.stream().filter(drains::containsKey).findFirst();
  }

  boolean has(WriterKind writer) {
    return drains.containsKey(writer);
  }

  Repeats figures(WriterKind writer, ToDoubleFunction<Drain> figure) {
    return new Repeats(of(writer).stream().map(figure::applyAsDouble).toList());
  }

  /** Every writer's events/s, with Tally's first. */
  Map<WriterKind, Repeats> rates() {
    Map<WriterKind, Repeats> rates = new LinkedHashMap<>();
    drains.keySet().forEach(writer -> rates.put(writer, figures(writer, Drain::rate)));
    return rates;
  }

  private List<Drain> of(WriterKind writer) {
    return requireNonNull(drains.get(writer));
  }

  private void add(Drain drain) {
    drains.computeIfAbsent(drain.writer(), unused -> new ArrayList<>()).add(drain);
  }

  /**
   * Every trigger gets all the events, and is stopped once it can no longer win. Only the winner is
   * printed as the stock writer, so that a script cannot take a slower trigger for it.
   */
  private static Drain bestTrigger(WriteRuns runs, Workload workload) throws Exception {
    Drain best = null;
    for (WriterKind trigger : WriterKind.STOCK) {
      double limit = best == null ? Double.POSITIVE_INFINITY : best.seconds();
      Optional<Drain> trial = runs.drainWithin(limit, trigger, workload);
      System.out.printf(
          "   Trial of %s: %s. %s%n",
          trigger,
          trial
              .map(drain -> "done in %.2f s".formatted(drain.seconds()))
              .orElse("stopped unfinished after %.2f s".formatted(limit)),
          Freshness.atBest(trigger));
      if (trial.isPresent() && trial.get().seconds() < limit) {
        best = trial.get();
      }
    }
    requireNonNull(best).print(best.writer().lineLabel());
    return best;
  }
}
