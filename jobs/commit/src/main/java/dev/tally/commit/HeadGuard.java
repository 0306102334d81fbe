package dev.tally.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.store.ExactnessLost;
import dev.tally.store.Head;
import dev.tally.store.Ledger;
import dev.tally.store.Position;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps one attempt's history, and holds the store's head against it. This is what stops a job
 * whose state and store have parted. Thread-safe.
 */
final class HeadGuard {
  private final Ledger ledger;
  private final UUID run;
  private final Position restored;
  private volatile History history;

  HeadGuard(Ledger ledger, UUID run, History history, Position restored) {
    this.restored = restored;
    this.ledger = ledger;
    this.run = run;
    this.history = history;
  }

  History history() {
    return history;
  }

  /** Numbers a barrier. The clock only spaces epochs out; they rise whatever it says. */
  long nextEpoch(long checkpointMillis) {
    long epoch = Math.max(history().lastEpoch() + 1, checkpointMillis * 1_000);
    learn(new History(Map.of(run, epoch), 0));
    return epoch;
  }

  /** Throws {@link ExactnessLost} unless the head comes from the state's own history. */
  Head check(Optional<Head> found) {
    Head head = found.orElseThrow(ExactnessLost::noHead);
    History known = history();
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
  CompletableFuture<Void> claim(Seal seal, long neededEpoch) {
    return ledger
        .head()
        .thenCompose(
            found -> {
              found.ifPresent(this::checkNotSuperseded);
              Head head = check(found);
              if (head.epoch() >= neededEpoch && head.position().covers(seal.position())) {
                return completedFuture(null);
              }
              Head raised = raise(head, seal);
              return ledger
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

  private void checkNotSuperseded(Head head) {
    if (head.run().equals(run) && head.epoch() > history().lastEpoch()) {
      throw new Superseded("The head", head.epoch(), history().lastEpoch());
    }
  }

  private void reached(Head head) {
    learn(new History(Map.of(), head.epoch()));
  }

  private synchronized void learn(History more) {
    history = history.union(more);
  }

  private static Head raise(Head head, Seal seal) {
    long revision = head.revision() + 1;
    return seal.epoch() > head.epoch()
        ? new Head(seal.epoch(), seal.run(), seal.position().covering(head.position()), revision)
        : new Head(head.epoch(), head.run(), head.position().covering(seal.position()), revision);
  }
}
