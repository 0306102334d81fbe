package dev.tally.commit;

import dev.tally.store.Position;
import java.util.Collection;
import java.util.List;

/**
 * What an owner puts in a checkpoint. The history and the position are job-wide, and the partials
 * follow their keys through a rescale. No key is in more than one batch.
 */
public record OwnerState(
    History history, Position position, List<Batch> sealed, Collection<Partial> open) {}
