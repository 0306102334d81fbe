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
  private final Map<WriterKind, List<Drain>> drains = new EnumMap<>(WriterKind.class);

  private WriterRace() {}

  /**
   * Each writer has a turn in every round, and each round another goes first. If the stock writer
   * is among them, its first turn includes the trial of its triggers.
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
        if (isStock && round == 0) {
          race.add(runs.drainAtBestTrigger(workload));
        } else {
          race.add(runs.drain(isStock ? race.stock().orElseThrow() : writer, workload));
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
    return Repeats.of(of(writer), figure);
  }

  Map<WriterKind, Repeats> rates() {
    return all(Drain::rate);
  }

  /** Every writer's figures, with Tally's first. */
  Map<WriterKind, Repeats> all(ToDoubleFunction<Drain> figure) {
    Map<WriterKind, Repeats> all = new LinkedHashMap<>();
    drains.keySet().forEach(writer -> all.put(writer, figures(writer, figure)));
    return all;
  }

  List<Drain> of(WriterKind writer) {
    return requireNonNull(drains.get(writer));
  }

  private void add(Drain drain) {
    drains.computeIfAbsent(drain.writer(), unused -> new ArrayList<>()).add(drain);
  }
}
