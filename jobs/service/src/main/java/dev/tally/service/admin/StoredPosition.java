package dev.tally.service.admin;

import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** How far the rollup job has come. Callers share one store query, and it never fails them. */
final class StoredPosition {
  private final Supplier<CompletableFuture<JobProgress>> store;
  private volatile InputPosition last = InputPosition.START;
  private CompletableFuture<InputPosition> reading =
      CompletableFuture.completedFuture(InputPosition.START);

  StoredPosition(Supplier<CompletableFuture<JobProgress>> store) {
    this.store = store;
  }

  /** While the store is away, the last one known: what the job had applied, it still has. */
  synchronized CompletableFuture<InputPosition> read() {
    if (reading.isDone()) {
      reading = store.get().thenApply(this::keep).exceptionally(storeIsAway -> last);
    }
    return reading.copy();
  }

  InputPosition last() {
    return last;
  }

  private InputPosition keep(JobProgress jobProgress) {
    InputPosition stored = jobProgress.stored();
    last = stored == null ? InputPosition.START : stored;
    return last;
  }
}
