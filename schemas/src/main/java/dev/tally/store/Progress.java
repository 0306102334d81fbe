package dev.tally.store;

import java.time.Instant;
import java.util.UUID;

/** An owner's word that, for its key groups, everything up to a position is stored. */
public record Progress(KeyGroups groups, long epoch, UUID run, Instant at, Position position) {}
