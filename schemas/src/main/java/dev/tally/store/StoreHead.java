package dev.tally.store;

import java.util.Optional;
import java.util.UUID;

/**
 * The store's claim on the furthest work that may have touched it. No row has a later epoch, or the
 * effect of a record beyond the position.
 *
 * @param run the run that sealed the epoch, or {@link #NO_RUN}
 * @param revision counts the changes, for compare-and-set
 */
public record StoreHead(long epoch, UUID run, InputPosition position, long revision) {
  /** Marks a head set by a migration or a recovery: the only kind a job without state may adopt. */
  public static final UUID NO_RUN = new UUID(0, 0);

  public static final StoreHead FIRST = new StoreHead(0, NO_RUN, InputPosition.START, 0);

  /** The head, if a job without state may start from it. Otherwise throws {@link ExactnessLost}. */
  public static StoreHead requireFreshStart(Optional<StoreHead> found) {
    StoreHead head = found.orElseThrow(ExactnessLost::noHead);
    if (!head.isFreshStart()) {
      throw ExactnessLost.noState(head);
    }
    return head;
  }

  public boolean isFreshStart() {
    return run.equals(NO_RUN);
  }
}
