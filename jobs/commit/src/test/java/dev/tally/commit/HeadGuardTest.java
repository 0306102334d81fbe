package dev.tally.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.store.ExactnessLost;
import dev.tally.store.InputPosition;
import dev.tally.store.SourcePartition;
import dev.tally.store.StoreHead;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/**
 * The state is from an earlier run, at epoch 20 and offset 7, and has seen the head at epoch 10.
 */
class HeadGuardTest {
  private static final UUID EARLIER = new UUID(0, 1);

  private final HeadGuard guard =
      new HeadGuard(
          new ModelStore(new Timeline(1), 0),
          new ModelTask(new Timeline(1), 0, 1),
          new UUID(0, 2),
          new RunHistory(Map.of(EARLIER, 20L), 10),
          at(7));

  @Test
  void acceptsAHeadFromItsOwnHistory() {
    StoreHead head = new StoreHead(20, EARLIER, at(7), 1);
    assertThat(guard.check(Optional.of(head))).isEqualTo(head);
  }

  @Test
  void namesTheCauseOfEachStop() {
    assertStops(null, "head row is missing");
    assertStops(new StoreHead(9, EARLIER, at(1), 1), "restored from a backup");
    assertStops(new StoreHead(21, EARLIER, at(7), 1), "old savepoint");
    assertStops(new StoreHead(15, new UUID(0, 3), at(7), 1), "second copy");
    assertStops(new StoreHead(30, StoreHead.NO_RUN, at(7), 1), "`tally recover` reset the store");
  }

  /** An owner that missed some barriers seals later input under an epoch that the state has. */
  @Test
  void stopsAtAHeadWithinItsEpochsButBeyondItsInput() {
    assertStops(new StoreHead(19, EARLIER, at(8), 1), "old savepoint");
  }

  @Test
  void epochsRiseWhateverTheClockSays() {
    assertThat(guard.nextEpoch(0)).isEqualTo(21);
    assertThat(guard.nextEpoch(5)).isEqualTo(5_000);
    assertThat(guard.nextEpoch(4)).isEqualTo(5_001);
  }

  private void assertStops(StoreHead head, String cause) {
    assertThatThrownBy(() -> guard.check(Optional.ofNullable(head)))
        .isInstanceOf(ExactnessLost.class)
        .hasMessageContaining(cause);
  }

  private static InputPosition at(long offset) {
    return new InputPosition(
        Map.of(new SourcePartition("events", "id", 0), offset), 1, 0, 1, Map.of());
  }
}
