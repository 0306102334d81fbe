package dev.tally.service.ingest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.WorkerThreads;
import dev.tally.store.InputPosition;
import dev.tally.store.OffsetRange;
import dev.tally.store.SourcePartition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells when the job has stored what Kafka holds. All who wait share one query of the store. */
@SuppressWarnings(
    "FutureReturnValueIgnored") // A failed look leaves the waiters to their deadlines.
final class StoredWatch implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  private static final class Waiter {
    final CompletableFuture<Void> done = new CompletableFuture<>();
    volatile @Nullable Map<SourcePartition, OffsetRange> held;
    volatile OptionalLong left = OptionalLong.empty();
    final LongConsumer onLeft;

    Waiter(LongConsumer onLeft) {
      this.onLeft = onLeft;
    }
  }

  private final Supplier<CompletableFuture<Map<SourcePartition, OffsetRange>>> kafka;
  private final Supplier<CompletableFuture<InputPosition>> store;
  private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer = WorkerThreads.timer("tally-ingest-wait");
  private CompletableFuture<?> looking = completedFuture(null);

  StoredWatch(
      Supplier<CompletableFuture<Map<SourcePartition, OffsetRange>>> kafka,
      Supplier<CompletableFuture<InputPosition>> store) {
    this.kafka = kafka;
    this.store = store;
    timer.scheduleWithFixedDelay(this::look, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /**
   * Waits for every record that Kafka acknowledged before this call. Gives 0 once they are stored,
   * or else how many are left when patience ends or the client goes. That is empty if Kafka or the
   * store did not say.
   */
  CompletableFuture<OptionalLong> await(Duration patience, ClientPresence client) {
    return await(patience, client, left -> {});
  }

  /** The same. {@code onLeft} is told at each look how many are left, and must not block. */
  CompletableFuture<OptionalLong> await(
      Duration patience, ClientPresence client, LongConsumer onLeft) {
    Waiter waiter = new Waiter(onLeft);
    waiters.add(waiter);
    client.whenGone(() -> waiter.done.complete(null));
    return waiter
        .done
        .completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
        .thenApply(
            ended -> {
              waiters.remove(waiter);
              return waiter.left;
            });
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void look() {
    if (!waiters.isEmpty() && looking.isDone()) {
      // Composed, so that what a supplier throws fails this look and not the timer.
      looking =
          completedFuture(true)
              .thenCompose(go -> markEnds())
              .thenCompose(marked -> store.get())
              .thenAccept(this::release);
    }
  }

  /** Only those who came before the question may use its answer. */
  private CompletableFuture<Void> markEnds() {
    List<Waiter> arrived = waiters.stream().filter(waiter -> waiter.held == null).toList();
    return arrived.isEmpty()
        ? completedFuture(null)
        : kafka.get().thenAccept(held -> arrived.forEach(waiter -> waiter.held = held));
  }

  private void release(InputPosition stored) {
    // Backfills are no part of what was just sent.
    InputPosition live = new InputPosition(stored.offsets(), 0, 0, 0, Map.of());
    for (Waiter waiter : waiters) {
      Map<SourcePartition, OffsetRange> held = waiter.held;
      if (held != null) {
        long left = live.lag(held);
        waiter.left = OptionalLong.of(left);
        waiter.onLeft.accept(left);
        if (left == 0) {
          waiter.done.complete(null);
        }
      }
    }
  }
}
