package dev.tally.bench;

import static dev.tally.bench.WriterKind.TALLY;
import static dev.tally.bench.WriterKind.TALLY_OF_OTHER_BUILD;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * This build's job against another's. Rates drift by more than the difference that is looked for,
 * so both jobs stay up, each over a keyspace of its own, and take turns at short rounds of the same
 * events. A ratio is taken within each pair of turns.
 */
final class Regression {
  private static final double LEAST_RATIO = 0.95;

  private record PairedTurns(Drain own, Drain other) {}

  private final BenchServers rig;
  private final Report report;
  private final WriteRuns ownRuns;
  private final WriteRuns otherRuns;

  Regression(BenchServers rig, Report report) {
    this.rig = rig;
    this.report = report;
    ownRuns = new WriteRuns(rig);
    otherRuns = new WriteRuns(rig);
  }

  void run() throws Exception {
    // Both JVMs must have compiled the same work.
    rig.dismissContenders();
    for (Workload workload : List.of(Workload.HOT, Workload.IDS, Workload.PAYMENTS)) {
      List<PairedTurns> pairs =
          ownRuns
              .run(
                  TALLY,
                  workload,
                  own ->
                      otherRuns.run(
                          TALLY_OF_OTHER_BUILD,
                          workload,
                          other -> Optional.of(alternate(workload, own, other))))
              .orElseThrow();
      judge(workload, pairs);
    }
  }

  /** The first pair only warms up. Of the others, each job begins half. */
  private List<PairedTurns> alternate(Workload workload, WriteRuns.Warm own, WriteRuns.Warm other)
      throws Exception {
    int count = workload.events(rig.options) / (workload.keysRecur() ? 2 : 4);
    List<PairedTurns> pairs = new ArrayList<>();
    for (int round = 0; round <= 2 * rig.options.repeats; round++) {
      if (round % 2 == 0) {
        Drain first = ownRuns.time(own, workload, round, count);
        pairs.add(new PairedTurns(first, otherRuns.time(other, workload, round, count)));
      } else {
        Drain first = otherRuns.time(other, workload, round, count);
        pairs.add(new PairedTurns(ownRuns.time(own, workload, round, count), first));
      }
    }
    return pairs.subList(1, pairs.size());
  }

  private void judge(Workload workload, List<PairedTurns> pairs) {
    Repeats ratios = Repeats.of(pairs, pair -> pair.own.rate() / pair.other.rate());
    report.judge(
        "Short rounds of %s, against another build".formatted(workload),
        Repeats.of(pairs, pair -> pair.own.rate()).text() + " events/s",
        "That build: " + Repeats.of(pairs, pair -> pair.other.rate()).text(),
        ratios.text(2) + "×",
        "≥ " + LEAST_RATIO + "×",
        ratios.median() >= LEAST_RATIO);
    report.note(
        "The job's CPU for such an event",
        Repeats.of(pairs, pair -> pair.own.cpuMicros()).text(2) + " µs",
        "That build: " + Repeats.of(pairs, pair -> pair.other.cpuMicros()).text(2),
        Repeats.of(pairs, pair -> pair.own.cpuMicros() / pair.other.cpuMicros()).text(2) + "×");
  }
}
