package dev.tally.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.store.CommitStore;
import dev.tally.store.ExactnessLost;
import dev.tally.store.InputPosition;
import dev.tally.store.StoreHead;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Keeps one attempt's history, and holds the store's head against it. This is what stops a job
 * whose state and store have parted. Thread-safe.
 */
final class HeadGuard {
  private static final Duration TURN = Duration.ofMillis(15);

  private final CommitStore store;
  private final CommitScheduler scheduler;
  private final UUID run;
  private final InputPosition restored;
  private volatile RunHistory history;

  HeadGuard(
      CommitStore store,
      CommitScheduler scheduler,
      UUID run,
      RunHistory history,
      InputPosition restored) {
    this.restored = restored;
    this.store = store;
    this.scheduler = scheduler;
    this.run = run;
    this.history = history;
  }

  RunHistory history() {
    return history;
  }

  /**
   * Numbers a barrier. The clock only spaces epochs out. If it is set back and the epoch followed
   * it, the store would acknowledge the new rows and keep the old ones, whose timestamp is higher.
   */
  long nextEpoch(long checkpointMillis) {
    long epoch =
        Math.max(history().lastEpoch() + 1, TimeUnit.MILLISECONDS.toMicros(checkpointMillis));
    learn(new RunHistory(Map.of(run, epoch), 0));
    return epoch;
  }

  /** Throws {@link ExactnessLost} unless the head comes from the state's own history. */
  StoreHead check(Optional<StoreHead> found) {
    StoreHead head = found.orElseThrow(ExactnessLost::noHead);
    RunHistory known = history();
    // We saw the head at 9, and a backup from epoch 5 is restored. Batches 6 to 9 are gone from the
    // store and from our state, so going on would lose them without a word.
    if (head.epoch() < known.headEpoch()) {
      throw ExactnessLost.storeBehind(head, known.headEpoch());
    }
    // A savepoint is taken at epoch 5, its run writes on to 9, and we start from the savepoint. We
    // would read the events of 6 to 9 again. The history shows that, with one exception: owners
    // that missed different barriers number the next ones differently, so a run can go on after
    // this state and stay within its epochs. The input shows that, unless none came since.
    if (!known.includes(head) || !(head.run().equals(run) || restored.covers(head.position()))) {
      throw ExactnessLost.foreignHead(head);
    }
    reached(head);
    return head;
  }

  /**
   * Completes once the head is ours, covers the seal's position, and is at {@code neededEpoch} or
   * later. It is raised to the seal if need be.
   *
   * @param turns how often to pause and look again first. Every owner needs the same raise at the
   *     same moment, and compare-and-sets that meet make each other start over
   */
  CompletableFuture<Void> claim(BatchSeal seal, long neededEpoch, int turns) {
    return store.head().thenCompose(found -> claim(found, seal, neededEpoch, turns));
  }

  private CompletableFuture<Void> claim(
      Optional<StoreHead> found, BatchSeal seal, long neededEpoch, int turns) {
    found.ifPresent(this::checkNotSuperseded);
    StoreHead head = check(found);
    if (head.epoch() >= neededEpoch && head.position().covers(seal.position())) {
      return completedFuture(null);
    }
    if (turns > 0) {
      CompletableFuture<Void> paused = new CompletableFuture<>();
      scheduler.schedule(TURN, () -> paused.complete(null));
      return paused.thenCompose(unused -> claim(seal, neededEpoch, turns - 1));
    }
    StoreHead raised = raise(head, seal);
    // Another owner, or another job, moves the head after our read. Only a new check tells which.
    return store
        .replaceHead(head, raised)
        .thenCompose(
            applied ->
                applied
                    ? completedFuture(raised).thenAccept(this::reached)
                    : claim(seal, neededEpoch, 0));
  }

  /**
   * Flink gives this task up for dead, and its successor raises the head. To this attempt that head
   * looks foreign, and it would record a halt for a job that is well. So it just ends.
   */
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
