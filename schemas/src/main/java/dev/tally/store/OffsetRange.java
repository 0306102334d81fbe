package dev.tally.store;

import java.io.Serializable;

/** The offsets that a partition holds: from {@code start} up to but not including {@code end}. */
public record OffsetRange(long start, long end) implements Serializable {}
