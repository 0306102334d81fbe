package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the store queries under way. The rest wait in order, and one that has waited too long is
 * dropped unsent. {@link ReadAdmission} bounds how many can wait. Thread-safe.
 */
final class ReadQueue {
  /** A query that fails at once wakes callers who submit more. They must not nest. */
  private static final ThreadLocal<Set<ReadQueue>> DRAINING = ThreadLocal.withInitial(HashSet::new);

  private record Waiting<V>(
      Supplier<CompletableFuture<V>> query, CompletableFuture<V> result, long since) {}

  private final int limit;
  private final long patienceNanos;
  private final LongSupplier nanos;
  private final Queue<Waiting<?>> waiting = new ArrayDeque<>();
  private int running;

  ReadQueue(int limit, Duration patience, LongSupplier nanos) {
    this.limit = limit;
    this.patienceNanos = patience.toNanos();
    this.nanos = nanos;
  }

  <V> CompletableFuture<V> submit(Supplier<CompletableFuture<V>> query) {
    Waiting<V> entry = new Waiting<>(query, new CompletableFuture<>(), nanos.getAsLong());
    synchronized (this) {
      waiting.add(entry);
    }
    drain();
    return entry.result;
  }

  synchronized int running() {
    return running;
  }

  synchronized int waiting() {
    return waiting.size();
  }

  private void drain() {
    Set<ReadQueue> draining = DRAINING.get();
    if (!draining.add(this)) {
      return;
    }
    try {
      for (Waiting<?> next = take(); next != null; next = take()) {
        run(next);
      }
    } finally {
      draining.remove(this);
    }
  }

  private synchronized @Nullable Waiting<?> take() {
    if (running == limit || waiting.isEmpty()) {
      return null;
    }
    running++;
    return waiting.remove();
  }

  private <V> void run(Waiting<V> entry) {
    CompletableFuture<V> answer =
        nanos.getAsLong() - entry.since > patienceNanos
            ? failedFuture(ReadAdmission.overloaded())
            : completedFuture(entry.query).thenCompose(Supplier::get);
    var unused =
        answer.whenComplete(
            (value, failure) -> {
              synchronized (this) {
                running--;
              }
              drain();
              if (failure == null) {
                entry.result.complete(value);
              } else {
                entry.result.completeExceptionally(failure);
              }
            });
  }
}
