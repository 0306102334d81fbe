package dev.tally.service.query.read;

import static dev.tally.service.query.MemoryStore.counter;
import static dev.tally.service.query.read.Rig.DAY;
import static dev.tally.service.query.read.Rig.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Grain;
import dev.tally.bucket.Percentile;
import dev.tally.bucket.RangePlan.Span;
import dev.tally.counter.Aggregation;
import dev.tally.counter.Counter;
import dev.tally.store.BucketRead;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Lookups that are read as one slice of quarter hours, in place of a list of buckets. */
class SparseKeysTest {
  private static final Counter SUM = counter(1, "c", "sum", "");
  private static final long FROM = NOW - 3 * DAY;

  /** Twelve hours, two days and twelve hours. */
  private static final int LISTED = 26;

  private final Rig rig = new Rig(256);

  @ParameterizedTest
  @EnumSource
  void aKeyIsExactOnEitherSideOfTheSlicesLimit(Aggregation aggregation) {
    Counter counter = counter(1, "c", aggregation.label(), "");
    rig.store.add(counter, "k", FROM - 1, "1000");
    rig.store.add(counter, "k", NOW, "1000");
    Aggregate right = new Aggregate(aggregation);
    for (int quarters = 1; quarters <= LISTED + 3; quarters++) {
      right.add(rig.store.add(counter, "k", NOW - 1 - (quarters - 1) * 7_200L, quarters + ".5"));
      lookUpSparseKeys(counter);

      assertThat(rig.ask(counter, "k", FROM, NOW))
          .isCompletedWithValue(String.valueOf(right.figure(Percentile.MEDIAN).value()));
      assertThat(rig.store.reads).hasSize(quarters <= LISTED ? 1 : 2);
      assertThat(rig.store.reads.get(0).spans())
          .containsExactly(new Span(Grain.QUARTER, FROM, NOW));
    }
  }

  @Test
  void aCounterOfDenseKeysIsNeverSlicedWhateverOtherCountersHold() {
    fill("k");
    lookUpSparseKeys(counter(2, "other", "sum", ""));

    for (int i = 0; i < 100; i++) {
      assertThat(rig.ask(SUM, "k", FROM, NOW)).isCompletedWithValue("288");
    }
    assertThat(rig.store.reads).hasSize(100).noneMatch(BucketRead::isOneStretch);
  }

  @Test
  void aCounterWhoseKeysTurnDenseSoonStopsWastingQueries() {
    fill("k");
    lookUpSparseKeys(SUM);

    for (int i = 0; i < 100; i++) {
      assertThat(rig.ask(SUM, "k", FROM, NOW)).isCompletedWithValue("288");
    }
    assertThat(rig.store.reads).hasSize(103);
  }

  @Test
  void aRangeThatNeedsTwoQueriesNeverMakesAThird() {
    fill("k");
    lookUpSparseKeys(SUM);

    assertThat(rig.ask(SUM, "k", NOW - 150 * DAY, NOW)).isCompletedWithValue("288");
    assertThat(rig.store.reads).hasSize(2);
  }

  @Test
  void aWriteBetweenAnOverflowAndItsSecondQueryIsSeenWhole() {
    fill("k");
    lookUpSparseKeys(SUM);
    rig.store.holding = true;
    var answer = rig.ask(SUM, "k", FROM, NOW);
    List.of(FROM, FROM + 11 * 3_600).forEach(time -> rig.store.add(SUM, "k", time, "1000"));
    rig.store.releaseAll();

    assertThat(answer).isCompletedWithValue("2288");
  }

  @Test
  void aSmallLookupIsNotMadeLargeByItsSlice() {
    Counter distinct = counter(1, "c", "distinct", "");
    lookUpSparseKeys(distinct);

    // Three quarter hours and four hours.
    assertThat(rig.ask(distinct, "k", NOW - 19 * 900, NOW)).isCompletedWithValue("0");
    assertThat(rig.store.reads)
        .map(read -> ReadPath.isLarge(read.maxBytes()))
        .containsExactly(false);
  }

  private void fill(String key) {
    for (long time = FROM; time < NOW; time += 900) {
      rig.store.add(SUM, key, time, "1");
    }
  }

  private void lookUpSparseKeys(Counter counter) {
    rig.ask(counter, Rig.keys(40), FROM, NOW).join();
    rig.store.reads.clear();
  }
}
