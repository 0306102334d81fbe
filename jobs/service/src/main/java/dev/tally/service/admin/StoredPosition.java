package dev.tally.service.admin;

import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** How far the rollup job has come. Callers share one store query. */
final class StoredPosition {
  private final Supplier<CompletableFuture<JobProgress>> store;
  private volatile InputPosition last = InputPosition.START;
  private CompletableFuture<InputPosition> reading =
      CompletableFuture.completedFuture(InputPosition.START);

  StoredPosition(Supplier<CompletableFuture<JobProgress>> store) {
    this.store = store;
  }

  /** While the store is away, the last one known: what the job had applied, it still has. */
  CompletableFuture<InputPosition> read() {
    return shared().exceptionally(storeIsAway -> last);
  }

  /** From a query that begins after this call. It fails if the store is away. */
  synchronized CompletableFuture<InputPosition> readAfresh() {
    return reading.handle((position, failure) -> true).thenCompose(ended -> shared());
  }

  InputPosition last() {
    return last;
  }

  private synchronized CompletableFuture<InputPosition> shared() {
    if (reading.isDone()) {
      reading = store.get().thenApply(this::keep);
    }
    return reading;
  }

  private InputPosition keep(JobProgress jobProgress) {
    InputPosition stored = jobProgress.stored();
    last = stored == null ? InputPosition.START : stored;
    return last;
  }
}
