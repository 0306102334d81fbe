package dev.tally.service.ingest;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.store.Extent;
import dev.tally.store.Partition;
import dev.tally.store.Position;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class StoredWatchTest {
  private static final Partition EVENTS = new Partition("tally.events", "id", 0);

  @Test
  void waitsThroughAStoreFailureForTheEndThatKafkaHadAndNotForBackfills() {
    AtomicLong looks = new AtomicLong();
    try (StoredWatch watch =
        new StoredWatch(
            () -> completedFuture(Map.of(EVENTS, new Extent(0, 3 + 100 * looks.get()))),
            () ->
                looks.incrementAndGet() == 1
                    ? CompletableFuture.failedFuture(new IOException())
                    : completedFuture(at(looks.get())),
            Thread::new)) {
      assertThat(watch.await(Duration.ofMinutes(1)).join()).hasValue(0);
      assertThat(looks.get()).isGreaterThanOrEqualTo(3);
    }
  }

  @Test
  void aStoreThatNeverAnswersIsNotTakenForDone() {
    try (StoredWatch watch =
        new StoredWatch(
            () -> completedFuture(Map.of(EVENTS, new Extent(0, 3))),
            CompletableFuture::new,
            Thread::new)) {
      assertThat(watch.await(Duration.ofMillis(100)).join()).isEmpty();
    }
  }

  private static Position at(long offset) {
    return new Position(Map.of(EVENTS, offset), 0, 0, 0, Map.of(1, new Position.Backfill(9, 9)));
  }
}
