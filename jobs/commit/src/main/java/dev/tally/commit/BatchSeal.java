package dev.tally.commit;

import dev.tally.store.InputPosition;
import java.util.UUID;

/** The stamp on a batch: the barrier's epoch, the run that saw it, and the input before it. */
public record BatchSeal(long epoch, UUID run, InputPosition position) {}
