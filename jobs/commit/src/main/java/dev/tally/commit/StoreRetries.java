package dev.tally.commit;

import dev.tally.store.ExactnessLost;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Repeats work on the store until it succeeds, or fails for a reason that no retry can mend. */
record StoreRetries(CommitScheduler scheduler, CommitListener listener) {
  private static final long FIRST_DELAY_MILLIS = 25;
  private static final int MAX_DOUBLINGS = 6;

  /** Starts each attempt on the scheduler's thread. */
  <T> CompletableFuture<T> run(Supplier<CompletableFuture<T>> work) {
    CompletableFuture<T> outcome = new CompletableFuture<>();
    scheduler.execute(() -> attempt(work, 1, outcome));
    return outcome;
  }

  static Throwable cause(Throwable failure) {
    Throwable inner = failure.getCause();
    return failure instanceof CompletionException && inner != null ? inner : failure;
  }

  static boolean isFinal(Throwable failure) {
    Throwable cause = cause(failure);
    return cause instanceof ExactnessLost
        || cause instanceof AttemptSuperseded
        || cause instanceof Error;
  }

  private <T> void attempt(
      Supplier<CompletableFuture<T>> work, int attempt, CompletableFuture<T> outcome) {
    var unused =
        CompletableFuture.completedFuture(work)
            .thenCompose(Supplier::get)
            .whenCompleteAsync(
                (result, failure) -> {
                  if (failure == null) {
                    outcome.complete(result);
                  } else if (isFinal(failure)) {
                    outcome.completeExceptionally(cause(failure));
                  } else {
                    long delay = FIRST_DELAY_MILLIS << Math.min(attempt - 1, MAX_DOUBLINGS);
                    scheduler.schedule(
                        Duration.ofMillis(delay), () -> attempt(work, attempt + 1, outcome));
                    listener.retrying(cause(failure), attempt);
                  }
                },
                scheduler);
  }
}
