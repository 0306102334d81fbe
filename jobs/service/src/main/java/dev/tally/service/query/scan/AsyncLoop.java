package dev.tally.service.query.scan;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Repeats an asynchronous step, however many times, without deepening the stack. */
public final class AsyncLoop {
  private AsyncLoop() {}

  /** Takes the step until it gives false. The first failure is the outcome. */
  public static CompletableFuture<Boolean> whileTrue(Supplier<CompletableFuture<Boolean>> step) {
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    run(step, ended);
    return ended;
  }

  private static void run(
      Supplier<CompletableFuture<Boolean>> step, CompletableFuture<Boolean> ended) {
    while (!ended.isDone()) {
      CompletableFuture<Boolean> taken =
          completedFuture(step)
              .thenCompose(Supplier::get)
              .handle(
                  (goesOn, failure) ->
                      failure != null
                          ? ended.completeExceptionally(failure)
                          : !goesOn && ended.complete(false));
      if (!taken.isDone()) {
        var unused = taken.thenRun(() -> run(step, ended));
        return;
      }
    }
  }
}
