package dev.tally.bench;

/**
 * A stream of events for the writers.
 *
 * @param keys how many keys the three counters can make between them
 * @param events how many are timed, at scale 1
 * @param stockEvents the start of the stream that takes the stock writer about as long
 */
record Workload(String name, int keys, boolean zipf, boolean ids, int events, int stockEvents) {
  static final Workload HOT = new Workload("hot", 10_000, true, false, 6_000_000, 200_000);
  static final Workload IDS = new Workload("ids", 10_000, true, true, 500_000, 100_000);
  static final Workload WIDE = new Workload("wide", 1_000_000, false, false, 10_000, 10_000);
  static final Workload FORTY = new Workload("forty", 40, false, false, 1_000_000, 1_000_000);
  static final Workload TENTH_OF_EVENTS =
      new Workload("tenth-of-events", HOT.keys, true, false, HOT.events / 10, 0);
  static final Workload TENTH_OF_KEYS =
      new Workload("tenth-of-keys", HOT.keys / 10, true, false, HOT.events / 10, 0);

  /** Whether a job that has run for a while has met every key. */
  boolean keysRecur() {
    return keys <= HOT.keys;
  }
}
