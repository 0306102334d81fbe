package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tally.json.InvalidInput;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.MemoryBudget;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Keeps scans from harming lookups. Scans take turns by the memory that they need. However many are
 * under way, their queries together get one small share of the store, and less while lookups come
 * in. Their answers are worked on off the store driver's threads. Thread-safe.
 */
final class ScanQueue {
  /** What a scan holds beside its rows: the keys that it has listed, and a page of totals. */
  private static final long WORKING_BYTES = 4 << 20;

  private static final int SCANS_WAITING = 64;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Scans have one in this many of the store queries that may run. */
  private static final int STORE_SHARE = 16;

  /** While lookups come in, a scan's query counts as this many times its places. */
  private static final int YIELD = 4;

  /** A query takes the place of one lookup for so many bytes, if that is more than it asks for. */
  private static final long BYTES_FOR_A_PLACE = 256 << 10;

  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final ReadQueue scans;
  private final ReadQueue queries;
  private final long rowBytes;
  private final MemoryBudget rows;
  private final LongSupplier nanos;
  private final Executor worker;
  private final Executor soon;
  private final AtomicBoolean isWatching = new AtomicBoolean();
  private final LongAdder lookups;
  private final LongAdder shed;

  private long lookupsSeen;
  private long quietFromNanos;

  /** Scans work in {@code memoryBytes}, and have twice that for the rows that they must keep. */
  ScanQueue(
      int storeConcurrency,
      long memoryBytes,
      LongSupplier nanos,
      Executor worker,
      Executor soon,
      LongAdder lookups,
      LongAdder shed) {
    scans = new ReadQueue(memoryBytes, PATIENCE, nanos);
    queries = new ReadQueue(Math.max(1, storeConcurrency / STORE_SHARE), PATIENCE, nanos);
    rowBytes = 2 * memoryBytes;
    rows = new MemoryBudget(rowBytes, nanos);
    this.nanos = nanos;
    this.worker = worker;
    this.soon = soon;
    this.lookups = lookups;
    this.shed = shed;
    quietFromNanos = nanos.getAsLong();
  }

  /** Runs the work in its turn, with a lease for its rows that ends with it. */
  <R> CompletableFuture<R> admit(
      ClientPresence client, Function<MemoryBudget.Lease, CompletableFuture<R>> work) {
    if (scans.waiting() >= SCANS_WAITING * WORKING_BYTES) {
      shed.increment();
      return failedFuture(ReadAdmission.overloaded());
    }
    CompletableFuture<R> result =
        scans.submit(
            WORKING_BYTES,
            () -> {
              MemoryBudget.Lease lease = rows.lease();
              return completedFuture(lease)
                  .thenCompose(work)
                  .whenComplete((value, failure) -> lease.close());
            });
    client.whenGone(() -> scans.withdraw(result, ClientPresence.goneProblem()));
    watchWaiting();
    return result;
  }

  /** A scan can run for minutes, and those behind it must be told before it ends. */
  private void watchWaiting() {
    if (scans.waiting() > 0 && !isWatching.getAndSet(true)) {
      soon.execute(
          () -> {
            scans.failOverdue();
            isWatching.set(false);
            watchWaiting();
          });
    }
  }

  /** A query that costs the store about as much as so many lookups under way. */
  <V> CompletableFuture<V> query(int places, long bytes, Supplier<CompletableFuture<V>> query) {
    long weight = Math.max(1, Math.max(places, bytes / BYTES_FOR_A_PLACE));
    return queries
        .submit(hasRecentLookups() ? YIELD * weight : weight, query)
        .thenApplyAsync(answer -> answer, worker);
  }

  /** Lets a scan's rows grow by {@code more} bytes to {@code total}. Throws if they may not. */
  void grow(MemoryBudget.Lease lease, long more, long total) {
    if (total > rowBytes) {
      throw new InvalidInput(
          "query",
          "it would take over %s MB, which is all that this service has for one. Take a shorter range or fewer keys, or group by the template's leading fields with no step or top"
              .formatted(rowBytes >> 20));
    }
    if (!lease.tryAdd(more)) {
      shed.increment();
      throw ReadAdmission.outOfMemory();
    }
  }

  long heldBytes() {
    return scans.running() + rows.heldBytes();
  }

  /** It watches their count, so that a lookup pays nothing for being noticed. */
  private synchronized boolean hasRecentLookups() {
    long now = nanos.getAsLong();
    long count = lookups.sum();
    if (count != lookupsSeen) {
      lookupsSeen = count;
      quietFromNanos = now + QUIET_NANOS;
    }
    return quietFromNanos - now > 0;
  }
}
