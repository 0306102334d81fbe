package dev.tally.commit;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One request of a commit. It is sent again until the store answers, and the answer is taken once.
 * Both happen on the scheduler's thread.
 *
 * @param onAnswer gives the steps that were waiting for this one
 */
record StoreStep<T>(
    Supplier<CompletableFuture<T>> request, Function<T, List<StoreStep<?>>> onAnswer) {}
