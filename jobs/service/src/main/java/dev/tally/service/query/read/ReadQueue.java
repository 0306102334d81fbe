package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tally.service.http.Problem;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the weight of the reads under way: their number, or their bytes. The rest wait in order,
 * and one that has waited too long is dropped unsent. {@link ReadAdmission} bounds how many can
 * wait. Thread-safe.
 */
final class ReadQueue {
  /** A query that fails at once wakes callers who submit more. They must not nest. */
  private static final ThreadLocal<Set<ReadQueue>> DRAINING = ThreadLocal.withInitial(HashSet::new);

  private record Waiting<V>(
      Supplier<CompletableFuture<V>> query, CompletableFuture<V> result, long weight, long since) {}

  private final long limit;
  private final long patienceNanos;
  private final LongSupplier nanos;
  private final Queue<Waiting<?>> waiting = new ArrayDeque<>();
  private long waitingWeight;
  private long runningWeight;

  ReadQueue(long limit, Duration patience, LongSupplier nanos) {
    this.limit = limit;
    this.patienceNanos = patience.toNanos();
    this.nanos = nanos;
  }

  <V> CompletableFuture<V> submit(Supplier<CompletableFuture<V>> query) {
    return submit(1, query);
  }

  /** A query that outweighs the limit runs alone. */
  <V> CompletableFuture<V> submit(long weight, Supplier<CompletableFuture<V>> query) {
    Waiting<V> entry = new Waiting<>(query, new CompletableFuture<>(), weight, nanos.getAsLong());
    synchronized (this) {
      waiting.add(entry);
      waitingWeight += weight;
    }
    drain();
    return entry.result;
  }

  /** Fails the query that {@link #submit} gave this result for, if it is still waiting. */
  @SuppressWarnings("ReferenceEquality") // The future is the handle of its entry.
  void withdraw(CompletableFuture<?> result, Problem why) {
    synchronized (this) {
      Waiting<?> entry =
          waiting.stream().filter(one -> one.result == result).findAny().orElse(null);
      if (entry == null) {
        return;
      }
      waiting.remove(entry);
      waitingWeight -= entry.weight;
    }
    result.completeExceptionally(why);
    drain();
  }

  /**
   * Fails those that have waited too long. Otherwise that is noticed only when their turn comes.
   */
  void failOverdue() {
    List<Waiting<?>> overdue;
    synchronized (this) {
      overdue = waiting.stream().takeWhile(this::isOverdue).toList();
    }
    overdue.forEach(entry -> withdraw(entry.result, ReadAdmission.overloaded()));
  }

  private boolean isOverdue(Waiting<?> entry) {
    return nanos.getAsLong() - entry.since > patienceNanos;
  }

  synchronized long running() {
    return runningWeight;
  }

  synchronized long waiting() {
    return waitingWeight;
  }

  /** Whether so many times the limit is waiting. */
  synchronized boolean hasBacklogOf(int limits) {
    return waitingWeight >= limits * limit;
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
    Waiting<?> next = waiting.peek();
    if (next == null || (runningWeight > 0 && runningWeight + next.weight > limit)) {
      return null;
    }
    waitingWeight -= next.weight;
    runningWeight += next.weight;
    return waiting.remove();
  }

  private <V> void run(Waiting<V> entry) {
    CompletableFuture<V> answer =
        isOverdue(entry)
            ? failedFuture(ReadAdmission.overloaded())
            : completedFuture(entry.query).thenCompose(Supplier::get);
    var unused =
        answer.whenComplete(
            (value, failure) -> {
              synchronized (this) {
                runningWeight -= entry.weight;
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
