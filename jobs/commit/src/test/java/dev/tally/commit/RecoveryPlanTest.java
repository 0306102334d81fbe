package dev.tally.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.store.InputPosition;
import dev.tally.store.KeyGroups;
import dev.tally.store.Landmarks;
import dev.tally.store.OffsetRange;
import dev.tally.store.OwnerProgress;
import dev.tally.store.Settlement;
import dev.tally.store.SourcePartition;
import dev.tally.store.StoreHead;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The store has counted, and recorded, up to offset 7. */
class RecoveryPlanTest {
  private static final SourcePartition EVENTS = new SourcePartition("events", "id", 0);
  private static final StoreHead HEAD = new StoreHead(10, new UUID(0, 1), at(7), 1);

  private final Timeline time = new Timeline(1);
  private final ModelStore store = new ModelStore(time, 0);
  private final Map<SourcePartition, Long> forks = new HashMap<>();

  @BeforeEach
  void count() {
    time.every(100, () -> {});
    await(store.replaceHead(StoreHead.FIRST, HEAD));
    await(store.record(new OwnerProgress(KeyGroups.ALL, 10, HEAD.run(), Instant.EPOCH, at(7))));
  }

  @Test
  void goesOnFromTheHeadAboveItsEpoch() {
    RecoveryPlan plan = plan(EVENTS, 0, 9);
    assertThat(plan.doubts()).isEmpty();
    assertThat(await(plan.apply(store, Instant.EPOCH))).isTrue();
    assertThat(store.headNow().isFreshStart()).isTrue();
    assertThat(store.headNow().epoch()).isEqualTo(11);
    assertThat(store.headNow().position().offsets()).isEqualTo(Map.of(EVENTS, 7L));
  }

  @Test
  void namesWhatWasBeingWrittenAndYieldsToALiveJob() {
    RecoveryPlan stale = plan(EVENTS, 0, 9);
    await(store.replaceHead(HEAD, new StoreHead(11, HEAD.run(), at(9), 2)));
    assertThat(await(stale.apply(store, Instant.EPOCH))).isFalse();
    assertThat(plan(EVENTS, 0, 9).doubts())
        .containsExactly("Offsets 7 to 8 of events-0 were being written.");
  }

  @Test
  void namesABackfillThatSomeReaderHadNotBegun() {
    InputPosition heard = new InputPosition(Map.of(), 2, 0, 2, Map.of());
    InputPosition mixed = at(7).advance(List.of(at(7), heard));
    await(store.replaceHead(HEAD, new StoreHead(11, HEAD.run(), mixed, 2)));
    await(store.record(new OwnerProgress(KeyGroups.ALL, 11, HEAD.run(), Instant.EPOCH, mixed)));
    assertThat(plan(EVENTS, 0, 9).doubts()).singleElement().asString().contains("just changed");
  }

  @Test
  void namesABackfillThatOnlyTheHeadKnows() {
    var begun =
        new InputPosition(at(7).offsets(), 1, 0, 1, Map.of(1, new InputPosition.Backfill(3, 7)));
    await(store.replaceHead(HEAD, new StoreHead(11, HEAD.run(), begun, 2)));
    assertThat(plan(EVENTS, 0, 9).doubts())
        .containsExactly("The backfill of the counter with id 1 had not finished.");
  }

  @Test
  void namesWhatKafkaNoLongerHas() {
    assertThat(plan(EVENTS, 20, 30).doubts())
        .containsExactly("Offsets 7 to 19 of events-0 were deleted unread.");
    assertThat(plan(EVENTS, 20, 30).next().position().offsets()).isEqualTo(Map.of(EVENTS, 20L));
    assertThat(plan(EVENTS, 0, 3).doubts())
        .containsExactly("events-0 was read to offset 7, and now ends at 3.");

    SourcePartition recreated = new SourcePartition("events", "another id", 0);
    RecoveryPlan plan = plan(recreated, 0, 3);
    assertThat(plan.doubts()).singleElement().asString().contains("created again");
    assertThat(plan.next().position().offsets()).isEqualTo(Map.of(recreated, 0L));
  }

  @Test
  void goesBackToWhereALogWasRewritten() {
    forks.put(EVENTS, 4L);

    RecoveryPlan plan = plan(EVENTS, 0, 9);

    assertThat(plan.doubts()).singleElement().asString().contains("lost its end", "goes on at 4");
    assertThat(plan.next().position().offsets()).isEqualTo(Map.of(EVENTS, 4L));
  }

  @Test
  void aTopicWhoseIdIsUnknownIsNotCountedAgain() {
    RecoveryPlan plan = plan(new SourcePartition("events", SourcePartition.UNKNOWN_ID, 0), 0, 9);

    assertThat(plan.doubts()).isEmpty();
    assertThat(plan.next().position().offsets()).isEqualTo(Map.of(EVENTS, 7L));
  }

  @Test
  void passesOnWhereASourceBegan() {
    var marked =
        new InputPosition(
            at(7).offsets(),
            1,
            0,
            1,
            Map.of(),
            Map.of(EVENTS, new Landmarks(5, 2)),
            List.of(),
            Settlement.NONE);
    await(store.replaceHead(HEAD, new StoreHead(10, HEAD.run(), marked, 2)));

    assertThat(plan(EVENTS, 0, 9).next().position().landmarksOf(EVENTS))
        .isEqualTo(new Landmarks(5, Landmarks.NO_EPOCH));
  }

  @Test
  void distrustsANewKeyspacesHeadBesideRestoredProgress() {
    await(store.replaceHead(HEAD, StoreHead.FIRST));
    RecoveryPlan plan = plan(EVENTS, 0, 9);
    assertThat(plan.doubts()).singleElement().asString().contains("head row is missing");
    assertThat(plan.next().position().offsets()).isEqualTo(Map.of(EVENTS, 9L));
  }

  @Test
  void withoutAHeadNoCounterThatIsDefinedBackfillsAgain() {
    assertThat(plan(EVENTS, 0, 9).next().position().lastCounterId()).isEqualTo(1);
    store.loseHead();
    assertThat(plan(EVENTS, 0, 9).next().position().lastCounterId()).isEqualTo(5);
  }

  private RecoveryPlan plan(SourcePartition partition, long start, long end) {
    Map<SourcePartition, OffsetRange> held = Map.of(partition, new OffsetRange(start, end));
    return await(
        RecoveryPlan.plan(
            store, new FixedRecoveryInputs(() -> held, forks, () -> 5), Instant.EPOCH));
  }

  private <T> T await(CompletableFuture<T> work) {
    assertThat(time.runUntil(work::isDone, 1_000)).isTrue();
    return work.join();
  }

  private static InputPosition at(long offset) {
    return new InputPosition(Map.of(EVENTS, offset), 1, 0, 1, Map.of());
  }
}
