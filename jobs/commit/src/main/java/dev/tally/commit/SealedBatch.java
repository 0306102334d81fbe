package dev.tally.commit;

import java.util.List;

/**
 * Windows closed at one barrier. A batch is never changed, restamped or merged with another: part
 * of it may be stored already, and only its epoch tells which rows have it.
 */
public record SealedBatch(BatchSeal seal, List<Partial> partials) {}
