package dev.tally.commit;

import dev.tally.store.OffsetRange;
import java.util.List;
import java.util.Map;

/**
 * Which offsets of one fetch each counter takes, by counter id.
 *
 * @param backfillEnds where a counter's share of a backfill ends. Any later share is a catch-up's
 */
public record ReplayShares(
    Map<Integer, List<OffsetRange>> byCounterId, Map<Integer, Long> backfillEnds) {
  public boolean isBackfill(int counterId, long offset) {
    return offset < backfillEnds.getOrDefault(counterId, 0L);
  }

  public boolean gives(int counterId, long offset) {
    for (OffsetRange share : byCounterId.getOrDefault(counterId, List.of())) {
      if (share.contains(offset)) {
        return true;
      }
    }
    return false;
  }

  public boolean givesAny(long offset) {
    return byCounterId.keySet().stream().anyMatch(id -> gives(id, offset));
  }
}
