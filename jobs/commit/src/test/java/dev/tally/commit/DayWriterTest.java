package dev.tally.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bucket.Grain;
import dev.tally.counter.Aggregation;
import dev.tally.counter.CounterShape;
import dev.tally.store.BucketRow;
import dev.tally.store.KeyDay;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DayWriterTest {
  private static final CounterShape WEEK = new CounterShape(1, Aggregation.SUM, 7);

  private final Timeline time = new Timeline(1);
  private final ModelStore store = new ModelStore(time, 0);

  @Test
  void dropsADayThatExpiredWhileItWaited() {
    time.stormy(false);
    time.every(100, () -> {});
    assertThat(write(7)).map(row -> row.bucket().grain()).containsExactlyInAnyOrder(Grain.values());
    assertThat(write(8)).isEmpty();
  }

  @Test
  void aRetryWritesTheSameRowsThoughAnAbandonedWriteHasSurfaced() {
    time.stormy(false);
    time.every(100, () -> {});
    ModelTask task = new ModelTask(time, 0, 1);
    KeyDay day = new KeyDay(WEEK, "k", Grain.DAY.floor(task.now().getEpochSecond()));
    List<Partial> one =
        List.of(new ModelLog.Event(null, 0, day, day.start(), BigDecimal.ONE).partial());
    DayWriter writer = new DayWriter(store, task, task, 0);

    CompletableFuture<Void> failed = writer.write(day, one, 2);
    assertThat(time.runUntil(() -> store.lists(day), 1_000)).isTrue();
    store.outage(500);
    time.run(1_000);
    assertThat(failed).isCompletedExceptionally();
    CompletableFuture<Void> abandoned = new DayWriter(store, task, task, 0).write(day, one, 1);
    assertThat(time.runUntil(abandoned::isDone, 1_000)).isTrue();

    assertThat(time.runUntil(writer.write(day, one, 2)::isDone, 1_000)).isTrue();
    assertThat(store.readNow(day))
        .hasSize(3)
        .allMatch(row -> row.epoch() == 2 && row.total().events() == 1);
  }

  private List<BucketRow> write(int daysAgo) {
    ModelTask task = new ModelTask(time, 0, 1);
    long start = Grain.DAY.floor(task.now().getEpochSecond()) - daysAgo * 86_400L;
    KeyDay day = new KeyDay(WEEK, "k", start);
    Partial partial = new ModelLog.Event(null, 0, day, start, BigDecimal.ONE).partial();
    CompletableFuture<Void> written =
        new DayWriter(store, task, task, 0).write(day, List.of(partial), 1);
    assertThat(time.runUntil(written::isDone, 1_000)).isTrue();
    written.join();
    return store.readNow(day);
  }
}
