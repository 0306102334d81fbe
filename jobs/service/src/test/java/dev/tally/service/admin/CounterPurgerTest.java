package dev.tally.service.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterRecord;
import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import dev.tally.store.KeyGroups;
import dev.tally.store.OwnerProgress;
import dev.tally.store.StoreHead;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CounterPurgerTest {
  private static final long DAY_MICROS = 86_400_000_000L;
  private static final Catalog SECOND_DELETED =
      Catalog.EMPTY.with(
          List.of(
              new Catalog.Entry(new CounterRecord(1, null, "invalid", false, "", 0), 1),
              new Catalog.Entry(new CounterRecord(2, null, null, true, "", 0), 5)));

  private final List<Integer> erased = new ArrayList<>();
  private List<OwnerProgress> recorded = List.of();
  private boolean storeIsAway;
  private long stamp;

  private final CounterPurger purge =
      new CounterPurger(
          () -> completedFuture(JobProgress.of(recorded, null)),
          (id, hasLines, timestamp) -> {
            if (storeIsAway) {
              throw new IllegalStateException("Away.");
            }
            stamp = timestamp;
            return erased.add(id);
          },
          Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));

  @Test
  void itWaitsUntilEveryOwnerHasStoredItsLastWrite() throws Exception {
    purge.pass(SECOND_DELETED);
    owners(5, 4, 1);
    purge.pass(SECOND_DELETED);
    assertThat(erased).isEmpty();
    owners(5, 5, 1);
    purge.pass(SECOND_DELETED);
    purge.pass(SECOND_DELETED);
    assertThat(erased).containsExactly(2);
    assertThat(stamp).as("after tomorrow's keys").isStrictlyBetween(DAY_MICROS, 3 * DAY_MICROS);
  }

  @Test
  void itIsRepeatedAfterAFailureAndOutranksAJobWhoseClockIsAhead() throws Exception {
    owners(5, 5, 9 * DAY_MICROS);
    storeIsAway = true;
    assertThatThrownBy(() -> purge.pass(SECOND_DELETED)).hasMessage("Away.");
    storeIsAway = false;
    purge.pass(SECOND_DELETED);
    assertThat(stamp).isGreaterThan(9 * DAY_MICROS);
  }

  @Test
  void aLaterReleasesRecordIsNeverTakenForADelete() throws Exception {
    var later = CounterRecord.fromJson("{\"format\": 3, \"id\": 1, \"deleted\": true}");
    owners(6, 6, 1);
    purge.pass(SECOND_DELETED.with(List.of(new Catalog.Entry(later, 6))));
    assertThat(erased).containsExactly(2);
  }

  @Test
  void aKeptCounterIsErasedOnlyOnceItIsPurged() throws Exception {
    CounterRecord kept = new CounterRecord(1, null, null, false, "", 0).keptUntil(1);
    owners(7, 7, 1);

    purge.pass(Catalog.EMPTY.with(List.of(new Catalog.Entry(kept, 6))));
    assertThat(erased).isEmpty();

    purge.pass(Catalog.EMPTY.with(List.of(new Catalog.Entry(kept.purged(), 7))));
    assertThat(erased).containsExactly(1);
  }

  private void owners(long firstVersion, long secondVersion, long epoch) {
    recorded =
        List.of(
            progress(new KeyGroups(0, 9), firstVersion, epoch),
            progress(new KeyGroups(10, KeyGroups.COUNT - 1), secondVersion, epoch));
  }

  private static OwnerProgress progress(KeyGroups groups, long version, long epoch) {
    InputPosition position = new InputPosition(Map.of(), version, 0, 2, Map.of());
    return new OwnerProgress(groups, epoch, StoreHead.NO_RUN, Instant.EPOCH, position);
  }
}
