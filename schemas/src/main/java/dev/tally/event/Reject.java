package dev.tally.event;

import org.jspecify.annotations.Nullable;

/** A refusal of an event: by one counter if {@code counter} names it, else by all. */
public record Reject(RejectCode code, String message, @Nullable String counter) {}
