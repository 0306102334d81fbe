package dev.tally.store;

import dev.tally.counter.CounterShape;

/** One key's UTC day, which is the unit that a commit reads and writes. */
public record KeyDay(CounterShape counter, String key, long start) {}
