package dev.tally.store;

import java.time.Instant;
import java.util.UUID;

/** The record that a run stopped to protect the totals. The reason has the cause and the remedy. */
public record HaltRecord(UUID run, Instant at, String reason) {}
