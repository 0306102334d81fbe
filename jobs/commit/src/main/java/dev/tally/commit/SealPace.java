package dev.tally.commit;

/**
 * How long windows stay open after a seal. A key costs one write however many events it has, so a
 * load is stored sooner in larger batches. The whole job's progress waits as long.
 */
public enum SealPace {
  EVERY_BARRIER(0),

  /** Well within the 10 s that a change to a counter waits for progress. */
  HISTORY(3),

  /** Within the 15 s without progress after which the job reads as stalled. */
  BACKLOG(10);

  final long micros;

  SealPace(int seconds) {
    micros = seconds * 1_000_000L;
  }
}
