package dev.tally.service.query.read;

import static dev.tally.service.query.MemoryStore.counter;
import static dev.tally.service.query.read.Rig.DAY;
import static dev.tally.service.query.read.Rig.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Counter;
import dev.tally.store.StoreFailure;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoreProtectionTest {
  private static final Counter SUM = counter(1, "c", "sum", "");

  private final StoreFailure timeout = new StoreFailure("Timed out.", false, null);

  private final Rig rig = new Rig(4);

  @Test
  void identicalLookupsShareAQueryButNeverOneThatBeganBeforeThem() {
    rig.store.holding = true;
    var early = rig.lastDay(SUM, "k");
    rig.store.add(SUM, "k", NOW - 1, "5");
    var late = Stream.generate(() -> rig.lastDay(SUM, "k")).limit(10).toList();
    rig.store.releaseAll();
    assertThat(early).isCompletedWithValue("0");
    assertThat(late).allSatisfy(answer -> assertThat(answer).isCompletedWithValue("5"));
    assertThat(rig.store.reads).hasSize(2);
  }

  @Test
  void aListOfPeriodsFromBeforeTheArrivalIsNotShared() {
    rig.store.holding = true;
    var early = rig.ask(SUM, "k", 0, NOW);
    rig.store.add(SUM, "k", NOW - 1, "5");
    var late = rig.ask(SUM, "k", 0, NOW);
    rig.store.releaseAll();
    assertThat(early).isCompletedWithValue("0");
    assertThat(late).isCompletedWithValue("5");
  }

  @Test
  void theLargestBatchOfTheLongestRangesSucceedsWithinTheBound() {
    for (int year = 0; year < 12; year++) {
      rig.store.add(SUM, "k7", NOW - 1 - year * 365L * DAY, "1");
    }
    rig.store.holding = true;
    var batch = rig.ask(SUM, Rig.keys(1_000), 0, NOW);
    var bystander = rig.lastDay(SUM, "k7");
    while (rig.store.held() > 0) {
      assertThat(rig.store.held()).isLessThanOrEqualTo(4);
      assertThat(rig.metric("tally.store.queued")).isLessThan(50);
      rig.store.releaseOne();
    }
    assertThat(batch.join()).containsOnly("0", "12").element(7).isEqualTo("12");
    assertThat(bystander).isCompletedWithValue("1");
  }

  @Test
  void excessIsRefusedAtOnceAndWhatWasLetInIsAnswered() {
    Counter cached = counter(2, "hot", "sum", ", 'cacheMillis': 1000");
    rig.lastDay(cached, "k").join();
    rig.store.holding = true;
    var burst = Rig.keys(200).stream().map(key -> rig.lastDay(SUM, key)).toList();
    assertThat(burst.subList(32, 200))
        .allSatisfy(answer -> assertThat(answer).isCompletedWithValue("overloaded"));
    assertThat(rig.lastDay(cached, "k")).isCompletedWithValue("0");
    rig.store.releaseAll();
    assertThat(burst.subList(0, 32))
        .allSatisfy(answer -> assertThat(answer).isCompletedWithValue("0"));
    assertThat(rig.metric("tally.requests.shed")).isEqualTo(168);
    rig.store.holding = false;
    assertThat(rig.lastDay(SUM, "k")).isCompletedWithValue("0");
  }

  @Test
  void aLineInUseIsRenewedOnceBeforeItExpiresSoNobodyWaits() {
    Counter cached = counter(2, "hot", "sum", ", 'cacheMillis': 1000");
    rig.lastDay(cached, "k").join();
    int lines = rig.store.reads.size();
    rig.store.add(cached, "k", NOW - 1, "5");
    rig.store.holding = true;
    rig.pass(950);
    for (int i = 0; i < 10; i++) {
      assertThat(rig.lastDay(cached, "k")).isCompletedWithValue("0");
    }
    rig.store.releaseAll();
    rig.pass(100);
    assertThat(rig.lastDay(cached, "k")).isCompletedWithValue("5");
    assertThat(rig.store.reads).hasSize(2 * lines);
  }

  @Test
  void aQueryThatWaitedTooLongIsNotSent() {
    rig.store.holding = true;
    var lookups = Rig.keys(5).stream().map(key -> rig.lastDay(SUM, key)).toList();
    rig.pass(2_001);
    rig.store.releaseAll();
    assertThat(lookups.get(4)).isCompletedWithValue("overloaded");
    assertThat(rig.store.reads).hasSize(4);
  }

  @Test
  void afterOneTimeoutAllIsRefusedAtOnceUntilAProbeIsAnswered() {
    Rig wide = new Rig(2_000);
    wide.store.holding = true;
    var lookups = Rig.keys(8_000).stream().map(key -> wide.lastDay(SUM, key)).toList();
    wide.store.failure = timeout;
    wide.store.releaseOne();
    assertThat(lookups.subList(2_000, 8_000))
        .allSatisfy(answer -> assertThat(answer).isCompletedWithValue("unavailable"));
    assertThat(wide.lastDay(SUM, "k5")).isCompletedWithValue("unavailable");
    assertThat(wide.store.reads).hasSize(2_000);
    wide.store.releaseAll();
    assertThat(wide.metric("tally.store.up")).isZero();

    wide.store.failure = null;
    wide.store.holding = false;
    wide.probes.remove().run();
    assertThat(wide.lastDay(SUM, "k5")).isCompletedWithValue("0");
    assertThat(wide.probes).isEmpty();
  }

  @Test
  void oneSlowQueryAmongAnswersIsNoOutage() {
    rig.store.holding = true;
    var slow = rig.lastDay(SUM, "slow");
    rig.store.holding = false;
    rig.lastDay(SUM, "quick").join();
    rig.store.failure = timeout;
    rig.store.releaseAll();
    assertThat(slow).isCompletedWithValue("unavailable");
    assertThat(rig.metric("tally.store.up")).isOne();
  }

  @Test
  void aBlipIsRetried() {
    AtomicBoolean first = new AtomicBoolean(true);
    rig.store.flakyKeys = key -> first.getAndSet(false);
    assertThat(rig.lastDay(SUM, "k")).isCompletedWithValue("0");
    assertThat(rig.metric("tally.store.retries")).isOne();
  }

  @Test
  void retriesStayWithinATenthOfTheAnswers() {
    rig.store.flakyKeys = key -> key.hashCode() % 2 == 0;
    assertThat(rig.ask(SUM, Rig.keys(1_000), NOW - DAY, NOW).join())
        .filteredOn("0"::equals)
        .hasSize(500);
    assertThat(rig.metric("tally.store.retries")).isBetween(50L, 70L);
  }

  @Test
  void oneFailedPartFailsTheWholeSum() {
    rig.store.add(SUM, "k", NOW - 1, "5");
    rig.store.flakyKeys = key -> rig.store.reads.size() > 1;
    assertThat(rig.ask(SUM, "k", NOW - 200 * DAY, NOW)).isCompletedWithValue("unavailable");
  }
}
