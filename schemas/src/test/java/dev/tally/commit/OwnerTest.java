package dev.tally.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OwnerTest {
  private final Timeline time = new Timeline(1);
  private long checkpoint;

  @Test
  void underABacklogItSealsEveryFiveSecondsAndAtOnceAfterIt() {
    time.stormy(false);
    time.every(100, () -> {});
    ModelTask task = new ModelTask(time, 0, 1);
    Committer committer = new Committer(new ModelStore(time, 0), task, task, new UUID(0, 1), 1, 0);
    CompletableFuture<Owner> started = Owner.start(committer, new KeyGroups(0, 719), 1, null);
    assertThat(time.runUntil(started::isDone, 1_000)).isTrue();
    Owner owner = started.join();

    long start = time.now();
    assertThat(sealedAt(owner, start, true)).isEqualTo(start);
    assertThat(sealedAt(owner, start + 4_999, true)).isEqualTo(start);
    assertThat(sealedAt(owner, start + 5_000, true)).isEqualTo(start + 5_000);
    assertThat(sealedAt(owner, start + 5_001, false)).isEqualTo(start + 5_001);
  }

  /** Completes a checkpoint, and gives the time of the latest seal. */
  private long sealedAt(Owner owner, long millis, boolean mayWait) {
    owner.report(0, Position.START);
    OwnerState state = owner.barrier(++checkpoint, millis, mayWait);
    owner.checkpointCompleted(checkpoint);
    assertThat(time.runUntil(owner.committing()::isDone, 1_000)).isTrue();
    return state.sealed().get(0).seal().epoch() / 1_000;
  }
}
