package dev.tally.commit;

import dev.tally.store.InputPosition;
import java.util.Collection;
import java.util.List;

/**
 * What an owner puts in a checkpoint. The history and the position are job-wide, and the partials
 * follow their keys through a rescale. No key is in more than one batch. A restored state may have
 * several open partials for one window.
 *
 * @param swept covers the owner's key groups, or is empty if there has been no erasure
 */
public record OwnerState(
    RunHistory history,
    InputPosition position,
    List<SealedBatch> sealed,
    Collection<Partial> open,
    List<SweptGroups> swept) {

  /** For the log. */
  public String summary() {
    return "runs and their last epochs %s, sealed epochs %s, %s open partials"
        .formatted(
            history.lastEpochs(), sealed.stream().map(b -> b.seal().epoch()).toList(), open.size());
  }
}
