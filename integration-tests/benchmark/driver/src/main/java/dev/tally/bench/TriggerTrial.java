package dev.tally.bench;

import static dev.tally.bench.WriterKind.STOCK_AT_WINDOW_END;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Runs the stock writer at its best trigger. The window's end makes the fewest writes, so it always
 * gets the whole stream. The triggers are then compared on a part of it, in the JVM that this has
 * warmed, and one that wins there must also win on the whole.
 */
final class TriggerTrial {
  /** A trial that is closer than this is noise. */
  private static final double MARGIN = 0.9;

  /** One run, which gives nothing if it is stopped at the limit. */
  interface Attempt {
    Optional<Drain> within(double limitSeconds, WriterKind trigger, Workload workload, int events)
        throws Exception;
  }

  private final Options options;
  private final Attempt attempt;

  /** One trial serves the workloads with hot keys, and another the rest. */
  private final Map<Boolean, WriterKind> winnersByKeysRecur = new HashMap<>();

  TriggerTrial(Options options, Attempt attempt) {
    this.options = options;
    this.attempt = attempt;
  }

  /** The fastest run of the whole stream. */
  Drain best(Workload workload) throws Exception {
    int events = workload.events(options);
    Drain atEnd =
        attempt
            .within(Double.POSITIVE_INFINITY, STOCK_AT_WINDOW_END, workload, events)
            .orElseThrow();
    WriterKind winner = winnersByKeysRecur.get(workload.keysRecur());
    if (winner == null) {
      winner = winnerOnPart(workload);
      winnersByKeysRecur.put(workload.keysRecur(), winner);
    }
    return winner == STOCK_AT_WINDOW_END
        ? atEnd
        : tried(atEnd.seconds(), winner, workload, events)
            .filter(challenger -> challenger.seconds() < atEnd.seconds())
            .orElse(atEnd);
  }

  private WriterKind winnerOnPart(Workload workload) throws Exception {
    WriterKind winner = STOCK_AT_WINDOW_END;
    double bestSeconds = Double.POSITIVE_INFINITY;
    for (WriterKind trigger : WriterKind.STOCK) {
      Optional<Drain> run = tried(bestSeconds, trigger, workload, workload.trialEvents(options));
      if (run.isPresent() && run.get().seconds() < MARGIN * bestSeconds) {
        winner = trigger;
        bestSeconds = run.get().seconds();
      }
    }
    return winner;
  }

  /** Its line lacks the stock writer's label, so that a script cannot take it for a result. */
  private Optional<Drain> tried(
      double limitSeconds, WriterKind trigger, Workload workload, int events) throws Exception {
    Optional<Drain> run = attempt.within(limitSeconds, trigger, workload, events);
    System.out.printf(
        "   Trial of %s, on %,d events: %s. %s.%n",
        trigger,
        events,
        run.map(done -> "%.2f s, %,d writes".formatted(done.seconds(), done.traffic().writes()))
            .orElse("unfinished after %.2f s".formatted(limitSeconds)),
        Freshness.atBest(trigger));
    return run;
  }
}
