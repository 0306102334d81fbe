package dev.tally.store;

import dev.tally.counter.CounterShape;

/** One key's UTC day, whose rows a commit always writes together. */
public record KeyDay(CounterShape counter, String key, long start) {}
