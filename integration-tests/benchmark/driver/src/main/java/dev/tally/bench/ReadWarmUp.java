package dev.tally.bench;

import java.io.IOException;

/**
 * Loads a reader until the JIT compilers are nearly idle. A rate that has levelled does not show
 * that: on saturated cores the store's many threads starve the compilers, and the rate creeps up
 * for minutes.
 */
final class ReadWarmUp {
  private static final double LONGEST_SECONDS = 75;

  /** Of one core. */
  private static final double IDLE_SHARE = 0.1;

  /** A few seconds of load, which leaves the compilers room. */
  interface Spell {
    void run() throws IOException;
  }

  private ReadWarmUp() {}

  static void run(BenchServers rig, Contender reader, Spell spell) throws IOException {
    ReadCompilers compilers = ReadCompilers.of(rig, reader);
    double longestSeconds = rig.options.seconds(LONGEST_SECONDS);
    double seconds = 0;
    double share;
    do {
      double cpuBefore = compilers.cpuSeconds();
      long began = System.nanoTime();
      spell.run();
      double took = (System.nanoTime() - began) / 1e9;
      share = (compilers.cpuSeconds() - cpuBefore) / took;
      seconds += took;
    } while (share > IDLE_SHARE && seconds < longestSeconds);
    System.out.printf(
        "   %s: warmed up for %.0f s, until the compilers took %.0f%% of a core%n",
        reader.label, seconds, 100 * share);
  }
}
