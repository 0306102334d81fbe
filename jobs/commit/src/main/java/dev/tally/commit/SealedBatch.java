package dev.tally.commit;

import java.util.List;

/**
 * Windows closed at one barrier. A batch is never changed, restamped or merged with another: part
 * of it may be stored already, and only its epoch tells which rows have it.
 *
 * @param sweeps the stored keys that must go before the partials are written
 * @param dropped the keys of windows that an erasure kept out of it
 */
public record SealedBatch(
    BatchSeal seal, List<Partial> partials, List<Sweep> sweeps, List<ErasedKey> dropped) {
  public SealedBatch(BatchSeal seal, List<Partial> partials) {
    this(seal, partials, List.of(), List.of());
  }

  /** Whether it leaves every total as it is. */
  boolean isEmpty() {
    return partials.isEmpty() && sweeps.isEmpty();
  }
}
