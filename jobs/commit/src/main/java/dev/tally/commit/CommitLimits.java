package dev.tally.commit;

/**
 * How much of the store and of the heap one owner's commits may use.
 *
 * @param concurrency requests under way at once
 * @param mutationBytes the most that a mutation of several days could hold
 * @param readBytes the most that a read of several keys or days could bring
 */
public record CommitLimits(int concurrency, long cacheBytes, int mutationBytes, int readBytes) {
  /** The size of a batch at which Scylla warns. */
  private static final int MUTATION_BYTES = 128 << 10;

  /** Half of what one day of sketches can bring, which is always read whole. */
  private static final int READ_BYTES = 512 << 10;

  public CommitLimits(int concurrency, long cacheBytes) {
    this(concurrency, cacheBytes, MUTATION_BYTES, READ_BYTES);
  }
}
