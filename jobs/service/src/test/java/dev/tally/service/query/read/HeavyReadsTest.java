package dev.tally.service.query.read;

import static dev.tally.service.query.MemoryStore.counter;
import static dev.tally.service.query.read.Rig.DAY;
import static dev.tally.service.query.read.Rig.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.bucket.Figure;
import dev.tally.bucket.Percentile;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.query.scan.KeyPage;
import dev.tally.service.query.scan.KeyRanking;
import dev.tally.service.query.scan.TotalsQuery;
import dev.tally.service.query.scan.TotalsScan;
import dev.tally.store.BucketRead;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads that are large in bytes, and reads that nobody waits for any more. */
class HeavyReadsTest {
  private static final Counter SUM = counter(1, "c", "sum", "");
  private static final Counter DISTINCT = counter(2, "d", "distinct", ", 'valueField': 'v'");
  private static final Instant ARRIVAL = Instant.ofEpochSecond(NOW);
  private static final String HELD = "tally.memory.held.bytes";
  private static final long MONTH_AGO = NOW - 30 * DAY;

  private final Rig rig = new Rig(256);

  @Test
  void seriesOfSketchesAreAdmittedByBytesAndSmallOnesGoOnBesideThem() {
    for (long time = MONTH_AGO; time < NOW; time += 900) {
      rig.store.add(DISTINCT, "k", time, "1");
    }
    rig.store.add(SUM, "k", NOW - 1, "5");
    rig.store.holding = true;

    var all = Stream.generate(() -> series(DISTINCT, MONTH_AGO)).limit(24).toList();
    var small = series(SUM, NOW - DAY);
    while (!small.isDone()) {
      rig.store.releaseOne();
    }

    assertThat(small.join()).endsWith(new BigDecimal(5));
    assertThat(all.subList(0, 13)).noneMatch(CompletableFuture::isDone);
    assertThat(all.subList(13, 24)).allMatch(refused -> code(refused).equals("overloaded"));
    while (rig.store.held() > 0) {
      assertThat(rig.metric(HELD)).isLessThan(12 << 20);
      rig.store.releaseOne();
    }
    assertThat(all.subList(0, 13))
        .allSatisfy(one -> assertThat(one.join()).hasSize(2_880).containsOnly(BigDecimal.ONE));
    assertThat(rig.metric(HELD)).isZero();
  }

  @Test
  void aBurstOfPlainSeriesWaitsItsTurnAndOneWhoseClientGoesIsNeverRead() {
    rig.store.add(SUM, "k", NOW - 1, "5");
    rig.store.holding = true;
    ClientPresence leaving = new ClientPresence();
    var burst = Stream.generate(() -> series(SUM, MONTH_AGO)).limit(64).toList();
    var abandoned = series(leaving, SUM, MONTH_AGO);

    leaving.leave();

    assertThat(code(abandoned)).isEqualTo("unavailable");
    rig.store.releaseAll();
    assertThat(burst).allSatisfy(one -> assertThat(one.join()).endsWith(new BigDecimal(5)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", 'cacheMillis': 1000"})
  void aBatchOfSketchesSucceedsWithFewBytesUnderWayAndDelaysNoSmallLookup(String cached) {
    Counter counter = counter(2, "d", "distinct", ", 'valueField': 'v'" + cached);
    for (int month = 0; month < 12; month++) {
      rig.store.add(counter, "k7", NOW - 1 - month * 30L * DAY, "" + month);
    }
    rig.store.holding = true;
    var batch = rig.ask(counter, Rig.keys(200), 0, NOW);
    rig.store.releaseOne();

    assertThat(rig.store.reads.stream().mapToLong(BucketRead::maxBytes).sum())
        .isBetween(4L << 20, 8L << 20);
    rig.store.holding = false;
    assertThat(rig.lastDay(SUM, "k")).isCompletedWithValue("0");

    rig.pass(3_000);
    rig.store.releaseAll();
    assertThat(batch.join()).containsOnly("0", "12").element(7).isEqualTo("12");
  }

  @Test
  void aBacklogOfLargeQueriesRefusesFurtherOnesAtOnce() {
    Rig narrow = new Rig(16);
    narrow.store.holding = true;
    var burst =
        Rig.keys(100).stream()
            .map(key -> narrow.ask(DISTINCT, key, NOW - 20 * DAY + 900, NOW - 900))
            .toList();

    assertThat(burst.get(99)).isCompletedWithValue("overloaded");
    var admitted = burst.stream().filter(one -> !one.isDone()).toList();
    narrow.store.releaseAll();
    assertThat(admitted).hasSizeGreaterThan(10).allMatch(one -> one.join().equals("0"));
  }

  @Test
  void aBacklogOfSketchesDoesNotRefuseTheTopOfASum() {
    rig.store.add(SUM, "k", NOW - 1, "5");
    rig.store.holding = true;
    Counter cached = counter(2, "d", "distinct", ", 'valueField': 'v', 'cacheMillis': 1000");
    var flood =
        Rig.keys(500).stream()
            .map(key -> rig.ask(cached, key, NOW - 20 * DAY + 900, NOW - 900))
            .toList();
    assertThat(flood.get(499)).isCompletedWithValue("overloaded");
    rig.store.holding = false;

    assertThat(top(new ClientPresence()))
        .isCompletedWithValueMatching(top -> top.candidates() == 1);
  }

  @Test
  void theTopOfMoreKeysThanFitInMemoryIsExact() {
    String padding = "x".repeat(1_000);
    IntStream.range(0, 12_000)
        .forEach(i -> rig.store.add(SUM, padding + i, NOW - 1 - i % 2 * 365L * DAY, "" + i));
    rig.store.add(SUM, padding + 1, NOW - 1, "20000");
    rig.store.holding = true;
    var top = top(new ClientPresence());
    while (rig.store.held() > 0) {
      assertThat(rig.metric(HELD)).isLessThan(12 << 20);
      rig.store.releaseOne();
    }

    assertThat(top.join().candidates()).isEqualTo(12_000);
    assertThat(top.join().best())
        .extracting(one -> one.figure().value().intValue())
        .containsExactly(20_001, 11_999, 11_998);
    assertThat(rig.metric(HELD)).isZero();
  }

  @Test
  void aScanMakesNoQueryAfterItsClientHasGoneAndOneThatWaitsGivesUpItsPlace() {
    Rig.keys(1_000).forEach(key -> rig.store.add(SUM, key, NOW - 1, "1"));
    rig.store.holding = true;
    ClientPresence running = new ClientPresence();
    ClientPresence waiting = new ClientPresence();
    var scans = Stream.generate(() -> top(running)).limit(4).toList();
    var queued = top(waiting);
    while (rig.store.scanReads.isEmpty()) {
      rig.store.releaseOne();
    }

    waiting.leave();
    assertThat(queued).isCompletedExceptionally();

    running.leave();
    rig.store.releaseAll();
    assertThat(scans).allMatch(CompletableFuture::isCompletedExceptionally);
    assertThat(rig.store.scanReads).hasSizeLessThanOrEqualTo(2);
    assertThat(rig.metric(HELD)).isZero();
  }

  @Test
  void scansTogetherHaveTwoQueriesUnderWayAndOneWhileLookupsComeIn() {
    Rig.keys(10_000).forEach(key -> rig.store.add(SUM, key, NOW - 1, "1"));
    rig.store.holding = true;
    var scans = Stream.generate(() -> top(new ClientPresence())).limit(3).toList();
    releaseUntilScanReads(20);
    assertThat(rig.store.held()).isEqualTo(2);

    var lookup = rig.lastDay(SUM, "k1");
    assertThat(rig.store.reads).as("It does not wait").hasSize(1);
    releaseUntilScanReads(40);
    assertThat(lookup).isCompletedWithValue("1");
    assertThat(rig.store.held()).isEqualTo(1);

    rig.pass(1_000);
    releaseUntilScanReads(60);
    assertThat(rig.store.held()).isEqualTo(2);
    rig.store.releaseAll();
    assertThat(scans).allMatch(scan -> scan.join().candidates() == 10_000);
  }

  @Test
  void groupsThatOutgrowTheirMemoryAreRefusedAndGiveItBack() {
    Counter wide =
        Counter.of(
            1, CounterJson.read(CounterJson.write(SUM.definition()).put("template", "c:{a}:{b}")));
    String padding = "x".repeat(1_000);
    IntStream.range(0, 20_000)
        .forEach(i -> rig.store.add(wide, "c:" + i + ":" + padding + i, NOW - 1, "1"));
    TotalsQuery query = new TotalsQuery(0, NOW, Map.of(), List.of("b"), null, 0, Percentile.MEDIAN);
    var answer =
        rig.path.scan(
            wide, ARRIVAL, new ClientPresence(), reader -> TotalsScan.start(reader, query));
    assertThatThrownBy(answer::join).hasMessageContaining("over 32 MB");
    assertThat(rig.metric(HELD)).isZero();
  }

  @Test
  void aScanThatHasWaitedHalfAMinuteIsRefusedWhileThoseBeforeItRunOn() {
    rig.store.holding = true;
    var scans = Stream.generate(() -> top(new ClientPresence())).limit(5).toList();
    rig.pass(29_000);
    rig.probes.remove().run();
    assertThat(scans).noneMatch(CompletableFuture::isDone);
    rig.pass(1_000);
    rig.probes.remove().run();
    assertThat(scans).map(HeavyReadsTest::code).endsWith("waiting", "overloaded");
    assertThat(rig.probes).isEmpty();
  }

  @Test
  void manyPeriodsCostMemoryOnlyForTheShardsThatHaveKeys() {
    for (int month = 0; month < 24; month++) {
      for (int key = 0; key < 4_000; key++) {
        rig.store.list(DISTINCT, "d:" + key, NOW - month * 30L * DAY);
      }
    }
    assertThat(mostHeldByAPageOfKeys("d:")).isBetween(6L << 20, 16L << 20);
    for (int month = 0; month < 600; month++) {
      rig.store.list(DISTINCT, "d:a", NOW - month * 30L * DAY);
    }
    assertThat(mostHeldByAPageOfKeys("d:a")).isEqualTo(4 << 20);
  }

  private long mostHeldByAPageOfKeys(String prefix) {
    AtomicLong held = new AtomicLong();
    rig.path
        .scan(
            DISTINCT,
            ARRIVAL,
            new ClientPresence(),
            reader ->
                KeyPage.read(reader, prefix, "", 10).thenRun(() -> held.set(rig.metric(HELD))))
        .join();
    return held.get();
  }

  private void releaseUntilScanReads(int reads) {
    while (rig.store.scanReads.size() < reads) {
      rig.store.releaseOne();
    }
  }

  @Test
  void aBatchEndsWithItsClientAndAnotherThatSharesItsQueriesIsAnswered() {
    rig.store.add(SUM, "k0", NOW - 1, "5");
    rig.store.holding = true;
    var earlier = rig.lastDay(SUM, "k0");
    ClientPresence leaving = new ClientPresence();
    var abandoned = rig.ask(leaving, SUM, Rig.keys(1_000), NOW - DAY, NOW);
    var sharing = rig.lastDay(SUM, "k0");

    leaving.leave();
    rig.store.releaseAll();

    assertThat(abandoned).isDone();
    assertThat(List.of(earlier, sharing)).allMatch(one -> one.join().equals("5"));
    assertThat(rig.store.reads).hasSize(1 + 64);
  }

  private CompletableFuture<List<BigDecimal>> series(Counter counter, long from) {
    return series(new ClientPresence(), counter, from);
  }

  private CompletableFuture<List<BigDecimal>> series(
      ClientPresence client, Counter counter, long from) {
    long[] starts = LongStream.iterate(from, time -> time < NOW, time -> time + 900).toArray();
    return rig.path
        .each(
            List.of("k"),
            new ReadTerms(ARRIVAL, true, 0, client),
            (reading, key) ->
                new SeriesReader(reading, counter, key)
                    .values(starts, from, NOW, Percentile.MEDIAN))
        .thenApply(one -> one.get(0).stream().map(Figure::value).toList());
  }

  private CompletableFuture<KeyRanking> top(ClientPresence client) {
    return rig.path.scan(
        SUM, ARRIVAL, client, reader -> KeyRanking.read(reader, "", 0, NOW, 3, Percentile.MEDIAN));
  }

  private static String code(CompletableFuture<?> answer) {
    return answer
        .handle((value, failure) -> failure == null ? "ok" : Problem.of(failure).code().label())
        .getNow("waiting");
  }
}
