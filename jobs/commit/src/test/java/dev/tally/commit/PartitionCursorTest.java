package dev.tally.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.commit.PartitionCursor.Replay;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import dev.tally.store.OffsetRange;
import dev.tally.store.SourcePartition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PartitionCursorTest {
  private static final SourcePartition PARTITION = new SourcePartition("t", "id", 2);

  @Test
  void aBackfillEndsWhereItsCounterBeganAndRunsOnce() {
    PartitionCursor cursor = new PartitionCursor(PARTITION, 100, 0);
    cursor.adopt(catalog(7, false), 10);
    cursor.advance(150);
    cursor.adopt(catalog(7, true), 20);
    assertThat(cursor.replays()).isEqualTo(Map.of(7, new Replay(20, 20, 100)));

    assertThat(cursor.backfill(catalog(7, true), new OffsetRange(10, 120)).values())
        .containsExactly(new OffsetRange(20, 100));
    cursor.adopt(catalog(7, true), 20);
    assertThat(cursor.replays()).isEmpty();
  }

  @Test
  void aBackfillEndsWhenKafkaHasDeletedAllOfIt() {
    PartitionCursor cursor = new PartitionCursor(PARTITION, 100, 0);
    cursor.adopt(catalog(7, true), 20);
    cursor.endReplaysBefore(99);
    assertThat(cursor.replays()).containsOnlyKeys(7);
    cursor.endReplaysBefore(100);
    assertThat(cursor.replays()).isEmpty();
  }

  @Test
  void onlyCountersDefinedAfterARecoveryBackfill() {
    PartitionCursor cursor = new PartitionCursor(PARTITION, 100, 7);
    cursor.adopt(catalog(7, true), 0);
    cursor.adopt(catalog(8, true), 0);
    assertThat(cursor.replays()).containsOnlyKeys(8);
  }

  private static Catalog catalog(int id, boolean backfill) {
    var json = Json.MAPPER.createObjectNode().put("name", "n").put("template", "n");
    return Catalog.of(List.of(Counter.of(id, CounterJson.read(json.put("backfill", backfill)))));
  }
}
