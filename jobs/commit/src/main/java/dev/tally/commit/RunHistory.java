package dev.tally.commit;

import dev.tally.store.StoreHead;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The runs that led to a job's state, each with the last epoch of it that the state includes.
 *
 * @param headEpoch the highest epoch that the store's head is known to have reached
 */
public record RunHistory(Map<UUID, Long> lastEpochs, long headEpoch) {

  /** The history of a job that starts without state, from a head that allows it. */
  static RunHistory startingAt(StoreHead head) {
    return new RunHistory(Map.of(head.run(), head.epoch()), head.epoch());
  }

  long lastEpoch() {
    return lastEpochs.values().stream().reduce(headEpoch, Math::max);
  }

  boolean includes(StoreHead head) {
    return head.epoch() <= lastEpochs.getOrDefault(head.run(), Long.MIN_VALUE);
  }

  /** Both histories. Runs that ended before {@code headEpoch} can never hold the head again. */
  public RunHistory union(RunHistory other) {
    long known = Math.max(headEpoch, other.headEpoch);
    Map<UUID, Long> runs = new HashMap<>(lastEpochs);
    other.lastEpochs.forEach((run, epoch) -> runs.merge(run, epoch, Math::max));
    runs.values().removeIf(epoch -> epoch < known);
    return new RunHistory(runs, known);
  }
}
