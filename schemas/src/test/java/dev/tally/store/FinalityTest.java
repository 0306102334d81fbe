package dev.tally.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Closings;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.json.Json;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FinalityTest {
  private static final SourcePartition EVENTS = new SourcePartition("events", "id", 1);
  private static final CounterDefinition OPEN =
      CounterJson.read(Json.object().put("name", "n").put("template", "n:{k}"));

  private Closings closings = Closings.NONE;

  @Test
  void aClosingIsFinalOnceItsReadersHaveSettledItAndItsCutIsPassed() {
    long first = close(900, 10);
    long second = close(1_800, 20);

    assertThat(finalBefore(EVENTS, 20, 0)).isZero();
    assertThat(finalBefore(EVENTS, 20, first)).isEqualTo(900);
    assertThat(finalBefore(EVENTS, 19, second)).isEqualTo(900);
    assertThat(finalBefore(EVENTS, 20, second)).isEqualTo(1_800);
    assertThat(finalBefore(new SourcePartition("another", "id", 1), 20, second)).isZero();
  }

  @Test
  void whatWasReopenedIsNotFinalByTheOldClosing() {
    long first = close(1_800, 10);
    close(900, 10);
    long again = close(1_800, 10);

    assertThat(finalBefore(EVENTS, 10, first)).isEqualTo(900);
    assertThat(finalBefore(EVENTS, 10, again)).isEqualTo(1_800);
  }

  @Test
  void aTopicThatARecoveryGaveUpHoldsNoClosingBack() {
    long closing = close(900, 10);
    SourcePartition recreated = new SourcePartition("events", "new", 1);

    assertThat(finalBefore(recreated, 0, closing)).isEqualTo(900);
    assertThat(recreated.offsetAt(closings.last().cut())).isZero();
    assertThat(EVENTS.offsetAt(closings.last().cut())).isEqualTo(10);
  }

  @Test
  void aRecordKeepsItsLastClosingsWhateverItsRowSays() {
    for (int day = 1; day <= 40; day++) {
      close(86_400L * day, day);
    }
    CounterRecord closed = new CounterRecord(1, OPEN.with(closings), null, false, "", 1);

    assertThat(closings.all()).hasSize(32);
    assertThat(CounterRecord.fromJson(closed.toJson())).isEqualTo(closed);
    assertThat(closed.keptUntil(5).inForce(OPEN, "", 2)).isEqualTo(closed);
  }

  @Test
  void aPositionKeepsItsSettlementAndTheFloorHasWhatBothDo() {
    InputPosition ahead = InputPosition.START.with(new Settlement(Map.of(1, 8L, 2, 5L), 9));
    InputPosition behind = InputPosition.START.with(new Settlement(Map.of(1, 7L), 3));

    assertThat(InputPosition.fromJson(ahead.toJson())).isEqualTo(ahead);
    assertThat(ahead.floor(behind)).isEqualTo(behind);
  }

  private long close(long before, long end) {
    closings =
        closings.then(
            before,
            false,
            SourcePartition.cutAt(Map.of(EVENTS, new OffsetRange(0, end))),
            Instant.EPOCH);
    return closings.last().id();
  }

  private long finalBefore(SourcePartition partition, long offset, long settled) {
    return new InputPosition(Map.of(partition, offset), 1, 0, 1, Map.of())
        .with(new Settlement(Map.of(1, settled), 0))
        .finalBefore(Counter.of(1, OPEN.with(closings)));
  }
}
