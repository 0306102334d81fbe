package dev.tally.service.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.mysql.CounterRow;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.store.InputPosition;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits until a closing that is in the table has made its period final. It holds no thread
 * meanwhile.
 */
record ClosingWatch(Supplier<Catalog> catalog, StoredPosition job, Duration patience) {
  /** Checks never block, so they run on the timer's thread. */
  private static final Executor SOON =
      CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, Runnable::run);

  /** 200 once it is final, or 202 when patience ends. */
  CompletableFuture<Reply> await(ClosingPlan written, ClientPresence client) {
    CompletableFuture<Boolean> isFinal = new CompletableFuture<>();
    isFinal.completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS);
    client.whenGone(() -> isFinal.complete(false));
    poll(written, isFinal);
    return isFinal.thenApply(reached -> view(written).toReply(reached ? 200 : 202, job.last()));
  }

  private void poll(ClosingPlan written, CompletableFuture<Boolean> isFinal) {
    var unused =
        completedFuture(written)
            .thenCompose(this::look)
            .whenComplete(
                (reached, failure) -> {
                  // A topic that cannot be followed may be read again in time.
                  if (failure != null && !Problem.of(failure).isTemporary()) {
                    isFinal.completeExceptionally(failure);
                  } else if (failure == null && reached) {
                    isFinal.complete(true);
                  } else if (!isFinal.isDone()) {
                    SOON.execute(() -> poll(written, isFinal));
                  }
                });
  }

  private CompletableFuture<Boolean> look(ClosingPlan written) {
    Catalog known = catalog.get();
    CounterRow row = written.row();
    String refusal = CounterView.of(row, known).error();
    if (refusal != null) {
      throw ClosingPlan.invalid(row.name(), refusal);
    }
    Catalog.Entry entry = known.entry(row.id());
    Counter counter = known.byId(row.id());
    if (entry == null || counter == null) {
      // A kept counter's row may be on its way back. Then the topic lacks the closing so far.
      if (known.isDeleted(row.id()) && (!known.isKept(row.id()) || hasIt(entry, written))) {
        throw new Problem(
            Problem.Code.UNKNOWN_COUNTER, "The counter " + row.name() + " was deleted meanwhile.");
      }
      return completedFuture(false);
    }
    if (!hasIt(entry, written)) {
      return completedFuture(false);
    }
    long before = written.asked().before();
    if (counter.definition().closings().last().before() < before) {
      throw new Problem(
          Problem.Code.CONFLICT, "Another request has reopened that period meanwhile.");
    }
    // An earlier closing still vouches for what stays closed, so that alone shows no reopening.
    long version = written.isReopening() ? entry.version() : InputPosition.UNKNOWN_VERSION;
    return job.readAfresh()
        .thenApply(
            stored -> stored.configVersion() >= version && stored.finalBefore(counter) >= before)
        .exceptionally(storeIsAway -> false);
  }

  private static boolean hasIt(Catalog.@Nullable Entry entry, ClosingPlan written) {
    CounterDefinition published = entry == null ? null : entry.record().definition();
    return published != null && published.closings().last().id() >= written.last().id();
  }

  /** A later edit may have overtaken the row that was written. */
  private CounterView view(ClosingPlan written) {
    Catalog known = catalog.get();
    CounterView view = CounterView.of(written.row(), known);
    Counter counter = known.byId(view.id());
    return view.answer() == null && counter != null && hasIt(known.entry(view.id()), written)
        ? CounterView.of(counter, known)
        : view;
  }
}
