package dev.tally.service.query.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tally.service.http.Problem;
import dev.tally.store.BucketSource;
import dev.tally.store.StoreFailure;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what a failed query means. It is retried once if the budget allows. If it still fails,
 * and nothing else was answered meanwhile, the store is away: queries are refused at once until a
 * probe in the background gets an answer. Thread-safe.
 */
final class StoreBreaker {
  private static final Logger LOG = LoggerFactory.getLogger(StoreBreaker.class);
  private static final int PROBED_PARTITIONS = 64;

  final LongAdder reads = new LongAdder();
  final LongAdder retries = new LongAdder();
  final LongAdder failures = new LongAdder();

  private final BucketSource store;
  private final Executor soon;
  private final RetryBudget budget = new RetryBudget();
  private final AtomicLong answers = new AtomicLong();
  private final AtomicInteger probes = new AtomicInteger();
  private final AtomicReference<@Nullable Problem> away = new AtomicReference<>();

  StoreBreaker(BucketSource store, Executor soon) {
    this.store = store;
    this.soon = soon;
  }

  /** Null unless the store is away. */
  @Nullable Problem refusal() {
    return away.get();
  }

  boolean isOpen() {
    return refusal() != null;
  }

  /** A query for a lookup, which is counted and may be retried. */
  <V> CompletableFuture<V> read(Supplier<CompletableFuture<V>> query) {
    return watch(
        () ->
            counted(query)
                .exceptionallyCompose(
                    failure -> {
                      StoreFailure cause = storeFailure(failure);
                      if (cause == null || !cause.isWorthRetrying() || !budget.trySpend()) {
                        return failedFuture(failure);
                      }
                      retries.increment();
                      return counted(query);
                    }));
  }

  <V> CompletableFuture<V> watch(Supplier<CompletableFuture<V>> query) {
    Problem refusal = refusal();
    if (refusal != null) {
      return failedFuture(refusal);
    }
    long answersBefore = answers.get();
    return query
        .get()
        .handle(
            (value, failure) -> {
              if (failure != null) {
                throw judge(failure, answersBefore);
              }
              answers.incrementAndGet();
              budget.earn();
              return value;
            });
  }

  /** No counter has a negative id. The id varies, so one dead range cannot fail every probe. */
  CompletableFuture<Void> probe() {
    return store
        .periods(-1 - Math.floorMod(probes.getAndIncrement(), PROBED_PARTITIONS))
        .<Void>handle(
            (none, failure) -> {
              if (failure == null) {
                answers.incrementAndGet();
                if (away.getAndSet(null) != null) {
                  LOG.info("The store answers again");
                }
              } else if (storeFailure(failure) != null) {
                Problem newest = unavailable(requireNonNull(storeFailure(failure)));
                away.updateAndGet(known -> known == null ? null : newest);
              }
              return null;
            });
  }

  private <V> CompletableFuture<V> counted(Supplier<CompletableFuture<V>> query) {
    reads.increment();
    return query.get().whenComplete((value, failure) -> failures.add(failure == null ? 0 : 1));
  }

  private Problem judge(Throwable failure, long answersBefore) {
    StoreFailure cause = storeFailure(failure);
    if (cause == null) {
      return Problem.of(failure);
    }
    Problem problem = unavailable(cause);
    if (answers.get() == answersBefore && away.compareAndSet(null, problem)) {
      LOG.warn(
          "Refusing queries until the store answers: {}",
          Objects.requireNonNullElse(cause.getCause(), cause).getMessage());
      keepProbing();
    }
    return problem;
  }

  private void keepProbing() {
    var unused =
        probe()
            .thenRun(
                () -> {
                  if (isOpen()) {
                    soon.execute(this::keepProbing);
                  }
                });
  }

  private static Problem unavailable(StoreFailure failure) {
    return new Problem(Problem.Code.UNAVAILABLE, String.valueOf(failure.getMessage()));
  }

  private static @Nullable StoreFailure storeFailure(Throwable failure) {
    return ExceptionUtils.throwableOfType(failure, StoreFailure.class);
  }
}
