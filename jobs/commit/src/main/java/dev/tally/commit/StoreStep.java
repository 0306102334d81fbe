package dev.tally.commit;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One request of a commit. It is sent again until the store answers, and the answer is taken once.
 * Both happen on the scheduler's thread.
 *
 * @param weight how many requests it counts as
 * @param onAnswer gives the steps that were waiting for this one
 */
record StoreStep<T>(
    int weight, Supplier<CompletableFuture<T>> request, Function<T, List<StoreStep<?>>> onAnswer) {}
