package dev.tally.bench;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Keeps a few of a loader's writes under way. One thread starts them, and then finishes. */
final class LoadingWrites {
  private static final int UNDER_WAY = 32;

  private final Semaphore room = new Semaphore(UNDER_WAY);
  private final AtomicReference<Throwable> failure = new AtomicReference<>();

  /** Waits for room. Once a write has failed, it starts no more. */
  void start(Supplier<CompletionStage<?>> write) {
    if (failure.get() != null) {
      return;
    }
    room.acquireUninterruptibly();
    var unused =
        write
            .get()
            .whenComplete(
                (done, failed) -> {
                  if (failed != null) {
                    failure.set(failed);
                  }
                  room.release();
                });
  }

  /** Waits for every write, and throws if one failed. */
  void finish() {
    room.acquireUninterruptibly(UNDER_WAY);
    room.release(UNDER_WAY);
    Throwable failed = failure.get();
    if (failed != null) {
      throw new IllegalStateException(
          "The store did not take the history: " + failed.getMessage(), failed);
    }
  }
}
