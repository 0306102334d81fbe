package dev.tally.commit;

import dev.tally.store.CommitStore;

/** What all the batches of one task attempt are written with. */
record CommitContext(
    CommitStore store,
    CommitScheduler scheduler,
    CommitListener listener,
    CommitLimits limits,
    RowCache cache) {
  CommitContext(
      CommitStore store, CommitScheduler scheduler, CommitListener listener, CommitLimits limits) {
    this(store, scheduler, listener, limits, new RowCache(limits.cacheBytes()));
  }

  long nowSecond() {
    return scheduler.now().getEpochSecond();
  }
}
