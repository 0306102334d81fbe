package dev.tally.commit;

import dev.tally.store.CommitStore;
import java.util.function.ToIntFunction;

/** What all the batches of one task attempt are written with. */
record CommitContext(
    CommitStore store,
    CommitScheduler scheduler,
    CommitListener listener,
    CommitLimits limits,
    ToIntFunction<String> groupOfKey,
    RowCache cache) {
  CommitContext(
      CommitStore store,
      CommitScheduler scheduler,
      CommitListener listener,
      CommitLimits limits,
      ToIntFunction<String> groupOfKey) {
    this(store, scheduler, listener, limits, groupOfKey, new RowCache(limits.cacheBytes()));
  }

  long nowSecond() {
    return scheduler.now().getEpochSecond();
  }
}
