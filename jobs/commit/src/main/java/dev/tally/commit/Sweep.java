package dev.tally.commit;

import dev.tally.counter.KeyPattern;
import dev.tally.store.KeyGroups;
import org.jspecify.annotations.Nullable;

/** One erasure's removal of a counter's stored keys from some key groups. */
public record Sweep(
    long erasureId, int counterId, boolean hasLines, KeyPattern keys, KeyGroups groups) {
  /** Its part in those groups, or null if it has none. */
  public @Nullable Sweep within(KeyGroups own) {
    KeyGroups shared = groups.within(own);
    return shared == null ? null : new Sweep(erasureId, counterId, hasLines, keys, shared);
  }
}
