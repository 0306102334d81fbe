package dev.tally.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.store.CommitStore;
import dev.tally.store.ExactnessLost;
import dev.tally.store.InputPosition;
import dev.tally.store.StoreHead;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps one attempt's history, and holds the store's head against it. This is what stops a job
 * whose state and store have parted. Thread-safe.
 */
final class HeadGuard {
  private final CommitStore store;
  private final UUID run;
  private final InputPosition restored;
  private volatile RunHistory history;

  HeadGuard(CommitStore store, UUID run, RunHistory history, InputPosition restored) {
    this.restored = restored;
    this.store = store;
    this.run = run;
    this.history = history;
  }

  RunHistory history() {
    return history;
  }

  /** Numbers a barrier. The clock only spaces epochs out; they rise whatever it says. */
  long nextEpoch(long checkpointMillis) {
    long epoch = Math.max(history().lastEpoch() + 1, checkpointMillis * 1_000);
    learn(new RunHistory(Map.of(run, epoch), 0));
    return epoch;
  }

  /** Throws {@link ExactnessLost} unless the head comes from the state's own history. */
  StoreHead check(Optional<StoreHead> found) {
    StoreHead head = found.orElseThrow(ExactnessLost::noHead);
    RunHistory known = history();
    if (head.epoch() < known.written()) {
      throw ExactnessLost.storeBehind(head, known.written());
    }
    // Owners that missed different barriers number the next ones differently. So an earlier run
    // can have gone on after this state and still be within its epochs, but not within its input.
    if (!known.includes(head) || !(head.run().equals(run) || restored.covers(head.position()))) {
      throw ExactnessLost.foreignHead(head);
    }
    reached(head);
    return head;
  }

  /**
   * Completes once the head is ours, covers the seal's position, and is at {@code neededEpoch} or
   * later. It is raised to the seal if need be.
   */
  CompletableFuture<Void> claim(BatchSeal seal, long neededEpoch) {
    return store
        .head()
        .thenCompose(
            found -> {
              found.ifPresent(this::checkNotSuperseded);
              StoreHead head = check(found);
              if (head.epoch() >= neededEpoch && head.position().covers(seal.position())) {
                return completedFuture(null);
              }
              StoreHead raised = raise(head, seal);
              return store
                  .replaceHead(head, raised)
                  .thenCompose(
                      applied -> {
                        if (!applied) {
                          return claim(seal, neededEpoch);
                        }
                        reached(raised);
                        return completedFuture(null);
                      });
            });
  }

  private void checkNotSuperseded(StoreHead head) {
    if (head.run().equals(run) && head.epoch() > history().lastEpoch()) {
      throw new AttemptSuperseded("The head", head.epoch(), history().lastEpoch());
    }
  }

  private void reached(StoreHead head) {
    learn(new RunHistory(Map.of(), head.epoch()));
  }

  private synchronized void learn(RunHistory more) {
    history = history.union(more);
  }

  private static StoreHead raise(StoreHead head, BatchSeal seal) {
    long revision = head.revision() + 1;
    return seal.epoch() > head.epoch()
        ? new StoreHead(
            seal.epoch(), seal.run(), seal.position().covering(head.position()), revision)
        : new StoreHead(
            head.epoch(), head.run(), head.position().covering(seal.position()), revision);
  }
}
