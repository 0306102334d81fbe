package dev.tally.service.admin;

import dev.tally.store.Position;
import dev.tally.store.Standing;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** How far the rollup job has come. Callers share one store query, and it never fails them. */
final class JobPosition {
  private final Supplier<CompletableFuture<Standing>> store;
  private volatile Position last = Position.START;
  private CompletableFuture<Position> reading = CompletableFuture.completedFuture(Position.START);

  JobPosition(Supplier<CompletableFuture<Standing>> store) {
    this.store = store;
  }

  /** While the store is away, the last one known: what the job had applied, it still has. */
  synchronized CompletableFuture<Position> read() {
    if (reading.isDone()) {
      reading = store.get().thenApply(this::keep).exceptionally(storeIsAway -> last);
    }
    return reading.copy();
  }

  Position last() {
    return last;
  }

  private Position keep(Standing standing) {
    Position stored = standing.stored();
    last = stored == null ? Position.START : stored;
    return last;
  }
}
