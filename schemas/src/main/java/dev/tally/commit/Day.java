package dev.tally.commit;

import dev.tally.model.CounterShape;

/** One key's UTC day, which is the unit that a commit reads and writes. */
public record Day(CounterShape counter, String key, long start) {}
