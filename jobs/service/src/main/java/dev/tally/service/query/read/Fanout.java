package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies an asynchronous step to every item of a list, with only so many under way at once. */
public final class Fanout<T, R> {
  private final List<T> items;
  private final Function<T, CompletableFuture<R>> step;

  /** Each is set once, before {@link #finished} counts it. */
  private final List<R> results;

  private final AtomicInteger started = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();
  private final CompletableFuture<List<R>> all = new CompletableFuture<>();

  private Fanout(List<T> items, Function<T, CompletableFuture<R>> step) {
    this.items = items;
    this.step = step;
    results = new ArrayList<>(Collections.nCopies(items.size(), null));
  }

  /** The results in the items' order. The first failure is the outcome, and ends the steps. */
  public static <T, R> CompletableFuture<List<R>> map(
      List<T> items, int atOnce, Function<T, CompletableFuture<R>> step) {
    if (items.isEmpty()) {
      return completedFuture(List.of());
    }
    Fanout<T, R> fanout = new Fanout<>(items, step);
    for (int lane = 0; lane < Math.min(atOnce, items.size()); lane++) {
      fanout.work();
    }
    return fanout.all;
  }

  /** Loops over steps that end at once, so that a long list does not deepen the stack. */
  private void work() {
    while (!all.isDone()) {
      int index = started.getAndIncrement();
      if (index >= items.size()) {
        return;
      }
      CompletableFuture<R> result = start(items.get(index));
      if (result.isDone() && !result.isCompletedExceptionally()) {
        record(index, result.join(), null);
        continue;
      }
      CompletableFuture<Boolean> recorded =
          result.handle((value, failure) -> record(index, value, failure));
      if (!recorded.isDone()) {
        var unused = recorded.thenRun(this::work);
        return;
      }
    }
  }

  private CompletableFuture<R> start(T item) {
    try {
      return step.apply(item);
    } catch (RuntimeException | Error e) {
      return failedFuture(e);
    }
  }

  /** Whether this ended the whole. */
  private boolean record(int index, R result, @Nullable Throwable failure) {
    if (failure != null) {
      return all.completeExceptionally(failure);
    }
    results.set(index, result);
    return finished.incrementAndGet() == items.size()
        && all.complete(Collections.unmodifiableList(results));
  }
}
