package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Jobs that are compared turn by turn. Rates drift by more than the differences that are looked
 * for, so all the jobs stay up, each over a keyspace of its own, and take turns at rounds of the
 * same events. A ratio is taken within each round.
 */
final class Turns {
  private final Options options;
  private final Map<WriterKind, WriteRuns> runs = new LinkedHashMap<>();

  /** Every job's drains, by round. */
  record Rounds(Map<WriterKind, List<Drain>> drains) {
    Repeats figures(WriterKind writer, ToDoubleFunction<Drain> figure) {
      return Repeats.of(of(writer), figure);
    }

    Repeats ratios(WriterKind writer, WriterKind baseline, ToDoubleFunction<Drain> figure) {
      return Repeats.of(
          IntStream.range(0, of(writer).size()).boxed().toList(),
          round ->
              figure.applyAsDouble(of(writer).get(round))
                  / figure.applyAsDouble(of(baseline).get(round)));
    }

    /** Adds a row for the rate against the baseline's, and one for the CPU. */
    void judge(
        Report report,
        String title,
        WriterKind writer,
        WriterKind baseline,
        String name,
        double least) {
      Repeats ratios = ratios(writer, baseline, Drain::rate);
      report.judge(
          title,
          figures(writer, Drain::rate).text() + " events/s",
          name + ": " + figures(baseline, Drain::rate).text(),
          ratios.text(2) + "×",
          "≥ " + least + "×",
          ratios.median() >= least);
      report.note(
          "The job's CPU for such an event",
          figures(writer, Drain::cpuMicros).text(2) + " µs",
          name + ": " + figures(baseline, Drain::cpuMicros).text(2),
          ratios(writer, baseline, Drain::cpuMicros).text(2) + "×");
    }

    private Rounds and(Rounds later) {
      Map<WriterKind, List<Drain>> all = new EnumMap<>(drains);
      all.replaceAll(
          (writer, own) -> Stream.concat(own.stream(), later.of(writer).stream()).toList());
      return new Rounds(all);
    }

    private List<Drain> of(WriterKind writer) {
      return requireNonNull(drains.get(writer));
    }
  }

  Turns(BenchServers rig, WriterKind... writers) {
    options = rig.options;
    // All the JVMs must have compiled the same work.
    rig.dismissContenders();
    for (WriterKind writer : writers) {
      runs.put(writer, new WriteRuns(rig));
    }
  }

  /**
   * Starts the jobs, times their rounds of so many events, and checks each one's totals. The job
   * that is started first can lose some percent, so all is done again in the opposite order.
   */
  Rounds take(Workload workload, int count) throws Exception {
    List<WriterKind> order = new ArrayList<>(runs.keySet());
    Rounds first = startOthers(order, List.of(), workload, count);
    Collections.reverse(order);
    return first.and(startOthers(order, List.of(), workload, count));
  }

  private Rounds startOthers(
      List<WriterKind> order, List<WriteRuns.Warm> started, Workload workload, int count)
      throws Exception {
    if (started.size() == order.size()) {
      return alternate(started, workload, count);
    }
    WriterKind next = order.get(started.size());
    return runsOf(next)
        .run(
            next,
            workload,
            warm ->
                Optional.of(
                    startOthers(
                        order,
                        Stream.concat(started.stream(), Stream.of(warm)).toList(),
                        workload,
                        count)))
        .orElseThrow();
  }

  /** The first round only warms up. Each round, another job begins. */
  private Rounds alternate(List<WriteRuns.Warm> jobs, Workload workload, int count)
      throws Exception {
    Map<WriterKind, List<Drain>> drains = new EnumMap<>(WriterKind.class);
    for (int round = 0; round <= 2 * options.repeats; round++) {
      for (int i = 0; i < jobs.size(); i++) {
        WriteRuns.Warm job = jobs.get((round + i) % jobs.size());
        Drain drain = runsOf(job.writer()).time(job, workload, round, count);
        if (round > 0) {
          drains.computeIfAbsent(job.writer(), unused -> new ArrayList<>()).add(drain);
        }
      }
    }
    return new Rounds(drains);
  }

  private WriteRuns runsOf(WriterKind writer) {
    return requireNonNull(runs.get(writer));
  }
}
