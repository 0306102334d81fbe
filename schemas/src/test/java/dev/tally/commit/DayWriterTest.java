package dev.tally.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.model.Aggregation;
import dev.tally.model.CounterShape;
import dev.tally.model.Grain;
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

  private List<Row> write(int daysAgo) {
    ModelTask task = new ModelTask(time, 0, 1);
    long start = Grain.DAY.floor(task.now().getEpochSecond()) - daysAgo * 86_400L;
    Day day = new Day(WEEK, "k", start);
    Partial partial = new ModelLog.Event(null, 0, day, start, BigDecimal.ONE).partial();
    CompletableFuture<Void> written =
        new DayWriter(store, task, task, 0).write(day, List.of(partial), 1);
    assertThat(time.runUntil(written::isDone, 1_000)).isTrue();
    written.join();
    return store.readNow(day);
  }
}
