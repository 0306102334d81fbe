package dev.tally.store;

import java.time.Instant;
import java.util.UUID;

/** An owner's word that, for its key groups, everything up to a position is stored. */
public record OwnerProgress(
    KeyGroups groups, long epoch, UUID run, Instant at, InputPosition position) {}
