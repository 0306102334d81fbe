package dev.tally.service.query.read;

/** Quarter hours within one of a counter's periods, in Unix seconds. The end is exclusive. */
public record PeriodRange(int period, long from, long to) {}
