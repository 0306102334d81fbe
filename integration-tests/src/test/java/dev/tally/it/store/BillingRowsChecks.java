package dev.tally.it.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Bucket;
import dev.tally.bucket.Grain;
import dev.tally.bucket.LedgerLine;
import dev.tally.counter.Aggregation;
import dev.tally.counter.CounterShape;
import dev.tally.scylla.CqlEraser;
import dev.tally.scylla.StoreReader;
import dev.tally.settings.Settings;
import dev.tally.store.BucketRow;
import dev.tally.store.CommitStore;
import dev.tally.store.CounterEraser;
import dev.tally.store.KeyDay;
import dev.tally.store.KeyEraser;
import dev.tally.store.KeyRead;
import dev.tally.store.LedgerBlock;
import dev.tally.store.LedgerPage;
import dev.tally.store.LedgerRead;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The part of the {@link StoreSuite} on lines and erasures. Its counters have negative ids. */
abstract class BillingRowsChecks {
  private static final long DAY = Instant.parse("2025-01-01T00:00:00Z").getEpochSecond();

  private final CommitStore commits;
  private final StoreReader reader;
  private final Settings.Store settings;

  BillingRowsChecks(CommitStore commits, StoreReader reader, Settings.Store settings) {
    this.commits = commits;
    this.reader = reader;
    this.settings = settings;
  }

  @Test
  void blocksAreReadInOrderFromTheOneThatHoldsAPlace() {
    LedgerPage page = new LedgerPage(-10, "k'; --", DAY, 0);
    commits
        .writeLines(
            page,
            List.of(block(DAY + 2, 1), block(DAY + 1, 9), block(DAY + 1, 4), block(DAY + 3, 0)),
            5,
            0)
        .join();

    assertThat(reader.lines(new LedgerRead(page, DAY + 1, 5, DAY + 3, 9)).join())
        .map(LedgerBlock::last)
        .containsExactly(9L, 1L);
    assertThat(reader.lines(new LedgerRead(page, DAY, 0, DAY + 9, 1)).join())
        .map(LedgerBlock::last)
        .containsExactly(4L);
  }

  @Test
  void anErasureTakesEveryEarlierWriteEvenADelayedOneAndSparesItsOwnEpoch() {
    KeyDay day = new KeyDay(new CounterShape(-11, Aggregation.SUM, 0), "k", DAY);
    KeyEraser eraser = commits.eraser();
    store(day, 9);
    assertThat(eraser.lineCounts(-11, "k", 2025).join()).isEqualTo(Map.of(DAY, 1L));

    eraser.removeLines(new LedgerPage(-11, "k", DAY, 0), 10).join();
    eraser.removeBuckets(-11, "k", 2025, 10).join();
    eraser.unlist(-11, "k", 2025, 10).join();
    store(day, 9);
    assertThat(traces(day)).containsOnly(0);

    store(day, 10);
    assertThat(traces(day)).containsOnly(1);
  }

  @Test
  void aKeyThatIsNotedTwiceCountsOnce() {
    List<String> keys = IntStream.range(0, CommitStore.MAX_KEYS).mapToObj(i -> "k" + i).toList();
    commits.eraser().noteErased(7, 1, keys).join();
    commits.eraser().noteErased(7, 1, List.of("k0", "new")).join();
    commits.eraser().noteErased(7, 2, List.of("k0")).join();

    assertThat(reader.erasedKeys(7).join()).isEqualTo(CommitStore.MAX_KEYS + 2);
    assertThat(reader.erasedKeys(8).join()).isZero();
  }

  @Test
  void aPurgeTakesTheLines() throws InterruptedException {
    KeyDay day = new KeyDay(new CounterShape(-12, Aggregation.SUM, 0), "k", DAY);
    store(day, 9);

    try (CqlEraser purge = new CqlEraser(settings)) {
      assertThat(purge.erase(-12, true, 9 + CounterEraser.INDEX_LEAD_MICROS + 1)).isTrue();
    }
    assertThat(traces(day)).containsOnly(0);
  }

  private void store(KeyDay day, long epoch) {
    Aggregate total = Aggregate.ofStored(Aggregation.SUM, BigDecimal.ONE, 1, null);
    total.addLines(1);
    commits.index(List.of(day), epoch, 0).join();
    commits
        .writeLines(
            new LedgerPage(day.counter().id(), day.key(), DAY, 0), List.of(block(DAY, 0)), epoch, 0)
        .join();
    commits
        .write(
            day.counter(),
            day.key(),
            List.of(new BucketRow(new Bucket(Grain.QUARTER, DAY), total, epoch)),
            epoch,
            0)
        .join();
  }

  /** The numbers of its index entries, blocks and buckets. */
  private List<Integer> traces(KeyDay day) {
    int id = day.counter().id();
    return List.of(
        reader
            .keys(KeyRead.of(id, 2025, List.of(commits.indexShard(day.key())), "", 9))
            .join()
            .size(),
        reader
            .lines(new LedgerRead(new LedgerPage(id, day.key(), DAY, 0), DAY, 0, DAY + 9, 9))
            .join()
            .size(),
        commits.eraser().lineCounts(id, day.key(), 2025).join().size());
  }

  private static LedgerBlock block(long time, long number) {
    return LedgerBlock.first(
        List.of(new LedgerLine(time, time, LedgerLine.Kind.EVENT, null, BigDecimal.ONE)), number);
  }
}
