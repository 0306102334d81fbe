package dev.tally.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** {@code -Dtally.seeds=N} runs seeds 1 to N, and {@code -Dtally.seed=S} replays one. */
class CommitSimulationTest {
  private static final long USUAL_SEEDS = 400;

  @Test
  void everyGuaranteeHoldsThroughFaults() {
    Long only = Long.getLong("tally.seed");
    long first = only == null ? 1 : only;
    long last = only == null ? Long.getLong("tally.seeds", USUAL_SEEDS) : only;
    Map<String, Integer> outcomes = new TreeMap<>();
    for (long seed = first; seed <= last; seed++) {
      run(seed, outcome -> outcomes.merge(outcome, 1, Integer::sum));
    }
    System.out.println("Seeds " + first + " to " + last + " passed: " + outcomes);
    if (last - first + 1 >= USUAL_SEEDS) {
      assertThat(outcomes).containsKeys("exact recovery", "lossy recovery", "mishap in a backfill");
      for (Simulation.Disaster disaster : Simulation.Disaster.values()) {
        assertThat(outcomes).containsKey(disaster + " stopped a job");
      }
    }
  }

  @Test
  void aSeedAlwaysTellsTheSameStory() {
    for (long seed = 1; seed <= 5; seed++) {
      assertThat(run(seed, outcome -> {})).isEqualTo(run(seed, outcome -> {}));
    }
  }

  private static String run(long seed, Consumer<String> outcomes) {
    try {
      return new Simulation(seed, outcomes).run();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(e.getMessage() + ". Replay with -Dtally.seed=" + seed, e);
    }
  }
}
