package dev.tally.rollup.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.commit.PartitionCursor;
import dev.tally.store.OffsetRange;
import dev.tally.store.SourcePartition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CompletenessTrackerTest {
  private static final SourcePartition PARTITION = new SourcePartition("t", "id", 2);

  @Test
  void completeThroughNeverPassesTheCursorHoweverFarBehindItIs() {
    CompletenessTracker completeness = new CompletenessTracker();
    for (long second = 1; second <= 5_000; second++) {
      completeness.add(
          new EndOffsetsEvent(second, Map.of(PARTITION, new OffsetRange(0, second * 10))));
    }
    PartitionCursor cursor = new PartitionCursor(PARTITION, 0, 0);
    for (long offset = 0; offset < 50_000; offset += 77) {
      cursor.advance(offset);
      assertThat(completeness.completeThrough(List.of(cursor))).isLessThanOrEqualTo(offset / 10);
    }
    cursor.advance(50_000);
    assertThat(completeness.completeThrough(List.of(cursor))).isEqualTo(5_000);
  }
}
