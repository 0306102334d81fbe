package dev.tally.rollup.commit;

import static dev.tally.rollup.Samples.TIME;
import static dev.tally.rollup.Samples.partial;
import static dev.tally.rollup.Samples.position;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tally.bucket.Grain;
import dev.tally.commit.Partial;
import dev.tally.commit.WindowKey;
import dev.tally.rollup.JobRun;
import dev.tally.rollup.MemoryStore;
import dev.tally.rollup.decode.DecoderProgress;
import dev.tally.store.InputPosition;
import dev.tally.store.KeyGroups;
import dev.tally.store.StoreHead;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CommitOperatorTest {
  private static final List<String> KEYS = IntStream.range(0, 40).mapToObj(i -> "k" + i).toList();

  private final MemoryStore store = new MemoryStore();
  private final JobRun run = store.newRun();
  private final List<Owner> started = new ArrayList<>();

  @AfterEach
  void crash() throws Exception {
    for (Owner owner : started) {
      owner.close();
    }
    started.clear();
  }

  @Test
  void aBatchIsStoredWithItsProgressOnceItsCheckpointCompletes() throws Exception {
    Owner owner = start(run, 0, 1, null);
    owner.add("a", 2);
    owner.add("a", 3);
    owner.barrier(1, 2);
    owner.add("a", 100);
    assertThat(store.totals()).isEmpty();

    owner.notifyOfCompletedCheckpoint(1);
    awaitOffset(2);
    assertThat(store.totals()).isEqualTo(Map.of("a", 5L));
  }

  @Test
  void sealedAndOpenWindowsFollowTheirKeysThroughARescale() throws Exception {
    Owner before = start(run, 0, 1, null);
    for (String key : KEYS) {
      before.add(key, 1);
    }
    before.barrier(1, 40);
    for (String key : KEYS) {
      before.add(key, 10);
    }
    OperatorSubtaskState saved = before.barrier(2, 80);
    crash();

    for (int index = 0; index < 3; index++) {
      start(
          run,
          index,
          3,
          AbstractStreamOperatorTestHarness.repartitionOperatorState(
              saved, KeyGroups.COUNT, 1, 3, index));
    }
    awaitOffset(80, 3);
    assertThat(store.totals())
        .containsOnlyKeys(KEYS)
        .allSatisfy((key, n) -> assertThat(n).isEqualTo(11));
  }

  @Test
  void aBatchThatHadLandedIsNotAddedAgainAfterARestore() throws Exception {
    Owner owner = start(run, 0, 1, null);
    owner.add("a", 5);
    OperatorSubtaskState saved = owner.barrier(1, 1);
    owner.notifyOfCompletedCheckpoint(1);
    awaitOffset(1);
    crash();

    start(store.newRun(), 0, 1, saved).add("a", 1);
    awaitOffset(2, 2);
    assertThat(store.totals()).isEqualTo(Map.of("a", 6L));
  }

  @Test
  void aStartWithoutStateOrFromAnOldOneStopsForGoodAndSaysWhy() throws Exception {
    Owner owner = start(run, 0, 1, null);
    OperatorSubtaskState old = owner.barrier(1, 0);
    owner.add("a", 5);
    awaitOffset(1, 2);
    crash();

    assertThatThrownBy(() -> start(store.newRun(), 0, 1, null))
        .isInstanceOf(SuppressRestartsException.class);
    assertThat(store.progressNow().halt().reason()).contains("without its state");
    assertThatThrownBy(() -> start(store.newRun(), 0, 1, old))
        .isInstanceOf(SuppressRestartsException.class);
    assertThat(store.progressNow().halt().reason()).contains("old savepoint");
  }

  @Test
  void aCommitThatFailsForGoodFailsTheTask() throws Exception {
    Owner owner = start(run, 0, 1, null);
    StoreHead foreign = new StoreHead(5, UUID.randomUUID(), InputPosition.START, 1);
    assertThat(store.replaceHead(StoreHead.FIRST, foreign).join()).isTrue();
    owner.add("a", 5);
    owner.barrier(1, 1);
    owner.notifyOfCompletedCheckpoint(1);

    assertThatThrownBy(() -> owner.getTaskMailbox().take(0).run())
        .isInstanceOf(SuppressRestartsException.class);
    assertThat(store.totals()).isEmpty();
  }

  @Test
  void aLoadOfHistoryIsLeftOpenUntilALiveEventJoinsIt() throws Exception {
    Owner owner = start(run, 0, 1, null);
    long later = TIME.plusSeconds(7_200).toEpochMilli();
    DecoderProgress busy = new DecoderProgress(0, position(1, 1), false, true, "");
    for (int checkpoint = 1; checkpoint <= 3; checkpoint++) {
      owner.add("old", 1);
      owner.processElement2(busy, 0);
      owner.snapshot(checkpoint, later + checkpoint);
      owner.notifyOfCompletedCheckpoint(checkpoint);
      owner.awaitCommit();
    }
    assertThat(store.totals()).isEqualTo(Map.of("old", 1L));

    Partial live = partial(1, "live", 1);
    long now = Grain.QUARTER.floor(later / 1_000);
    owner.processElement1(
        new Partial(new WindowKey(live.window().counter(), "live", now), live.aggregate()), 0);
    owner.processElement2(busy, 0);
    owner.snapshot(4, later + 4);
    owner.notifyOfCompletedCheckpoint(4);
    owner.awaitCommit();
    assertThat(store.totals()).isEqualTo(Map.of("old", 3L, "live", 1L));
  }

  @Test
  void aStopWithASavepointHasStoredEverythingWhenItEnds() throws Exception {
    Owner owner = start(run, 0, 1, null);
    owner.add("k", 1);
    owner.barrier(1, 2);
    owner.notifyOfCompletedCheckpoint(1);
    owner.add("k", 10);
    owner.processElement2(new DecoderProgress(0, position(1, 4), true, false, ""), 0);

    owner.snapshotWithLocalState(
        2, TIME.toEpochMilli() + 2, SavepointType.suspend(SavepointFormatType.NATIVE));
    owner.notifyOfCompletedCheckpoint(2);

    assertThat(isStored(4)).isTrue();
    assertThat(store.totals().toString()).isEqualTo("{k=11}");
  }

  private Owner start(JobRun of, int index, int owners, OperatorSubtaskState state)
      throws Exception {
    Owner owner = new Owner(of, index, owners);
    started.add(owner);
    owner.initializeState(state);
    owner.open();
    return owner;
  }

  private void awaitOffset(long offset) {
    await().pollInSameThread().until(() -> isStored(offset));
  }

  /** Completes checkpoints until all is stored, since an owner seals only between commits. */
  private void awaitOffset(long offset, long firstCheckpoint) {
    long[] checkpoint = {firstCheckpoint};
    await()
        .pollInSameThread()
        .until(
            () -> {
              for (Owner owner : started) {
                owner.barrier(checkpoint[0], offset);
                owner.notifyOfCompletedCheckpoint(checkpoint[0]);
              }
              checkpoint[0]++;
              return isStored(offset);
            });
  }

  private boolean isStored(long offset) {
    InputPosition stored = store.progressNow().stored();
    return stored != null && stored.covers(position(1, offset));
  }

  private static final class Owner
      extends KeyedTwoInputStreamOperatorTestHarness<String, Partial, DecoderProgress, Void> {
    private final int decoders;

    Owner(JobRun run, int index, int owners) throws Exception {
      super(
          new CommitOperator(run),
          p -> p.window().key(),
          null,
          Types.STRING,
          KeyGroups.COUNT,
          owners,
          index);
      decoders = owners;
    }

    void awaitCommit() {
      ((CommitOperator) getOperator()).committing().join();
    }

    void add(String key, long value) throws Exception {
      processElement1(partial(1, key, value), 0);
    }

    OperatorSubtaskState barrier(long checkpointId, long offset) throws Exception {
      for (int decoder = 0; decoder < decoders; decoder++) {
        processElement2(new DecoderProgress(decoder, position(1, offset), false, false, ""), 0);
      }
      return snapshot(checkpointId, TIME.toEpochMilli() + checkpointId);
    }
  }
}
