package dev.tally.store;

import static dev.tally.store.InputPosition.NOT_BEGUN_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.store.InputPosition.Backfill;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InputPositionTest {
  private static final SourcePartition A = new SourcePartition("events", "id", 0);
  private static final SourcePartition B = new SourcePartition("events", "id", 1);
  private static final Backfill NONE = new Backfill(0, 0);
  private static final String STORED =
      """
      {"format":1,"offsets":[{"topic":"events","topicId":"id","partition":0,"offset":5000000000},\
      {"topic":"events","topicId":"id","partition":1,"offset":0}],"configVersion":3,\
      "completeThrough":1727215430,"lastCounterId":34,\
      "backfills":[{"counterId":34,"remaining":2,"total":9}]}""";

  @Test
  void theStoredFormNeverChanges() {
    InputPosition position =
        new InputPosition(
            Map.of(B, 0L, A, 5_000_000_000L), 3, 1_727_215_430, 34, Map.of(34, new Backfill(2, 9)));
    assertThat(position.toJson()).isEqualTo(STORED);
    assertThat(InputPosition.fromJson(STORED)).isEqualTo(position);
    assertThatThrownBy(() -> InputPosition.fromJson(STORED.replace("mat\":1", "mat\":2")))
        .hasMessageContaining("format version 2");
  }

  @Test
  void theSlowestDecoderDecidesVersionAndTime() {
    InputPosition fast = new InputPosition(Map.of(A, 5L), 4, 200, 7, Map.of(7, new Backfill(1, 2)));
    InputPosition slow = new InputPosition(Map.of(B, 6L), 3, 100, 6, Map.of(7, new Backfill(2, 2)));
    assertThat(InputPosition.START.advance(List.of(fast, slow)))
        .isEqualTo(
            new InputPosition(
                Map.of(A, 5L, B, 6L),
                3,
                100,
                7,
                Map.of(7, new Backfill(3, 4), NOT_BEGUN_ID, NONE)));
    assertThat(slow.advance(List.of(fast, InputPosition.START)))
        .isEqualTo(
            new InputPosition(
                Map.of(A, 5L, B, 6L),
                3,
                100,
                7,
                Map.of(7, new Backfill(2, 2), NOT_BEGUN_ID, NONE)));
  }

  @Test
  void noBackfillIsOwedOnceAllDecodersHaveTheSameCounters() {
    InputPosition mixed = new InputPosition(Map.of(), 3, 0, 7, Map.of(NOT_BEGUN_ID, NONE));
    InputPosition level = new InputPosition(Map.of(), 4, 0, 7, Map.of());
    assertThat(mixed.advance(List.of(level, level))).isEqualTo(level);
    assertThat(level.advance(List.of(level, InputPosition.START))).isEqualTo(level);
    assertThat(mixed.advance(List.of(InputPosition.START))).isEqualTo(mixed);
  }

  @Test
  void lagCountsNewPartitionsAndBackfills() {
    InputPosition position =
        new InputPosition(Map.of(A, 5L), 1, 0, 1, Map.of(1, new Backfill(100, 200)));
    assertThat(position.lag(Map.of(A, new OffsetRange(0, 6), B, new OffsetRange(10, 30))))
        .isEqualTo(121);
  }
}
