package dev.tally.cdc;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterRecord;
import dev.tally.counter.Erasure;
import dev.tally.counter.InputCut;
import dev.tally.mysql.CounterRow;
import dev.tally.mysql.ErasureRow;
import dev.tally.mysql.TableChange;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.operators.StreamFlatMap;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class ReconcileFunctionTest {
  private Catalog topic = Catalog.EMPTY;

  @Test
  void itReadsTheTopicAtTheFirstChangeAndPublishesOnlyWhatDiffers() throws Exception {
    var function = new ReconcileFunction(() -> completedFuture(topic), Duration.ofDays(1));
    try (var harness = new OneInputStreamOperatorTestHarness<>(new StreamFlatMap<>(function))) {
      harness.open();
      var landedLate = new CounterRecord(1, row(1).definition(), null, false, row(1).revision(), 5);
      topic = topic.with(List.of(new Catalog.Entry(landedLate, 1)));

      harness.processElement(
          new TableChange(true, List.of(row(1), row(2)), List.of(), List.of()), 0);
      harness.processElement(new TableChange(false, List.of(row(2)), List.of(1), List.of()), 0);
      assertThat(harness.extractOutputValues())
          .map(published -> CounterRecord.fromJson(published.json()))
          .map(record -> record.id() + (record.isKept() ? " kept" : " defined"))
          .containsExactly("2 defined", "1 kept");
    }
  }

  @Test
  void erasuresGoBeforeTheCountersOfTheirSnapshot() throws Exception {
    var function = new ReconcileFunction(() -> completedFuture(topic), Duration.ofDays(1));
    var erasure = new Erasure(7, 0, Map.of("customer", "acme"), InputCut.NONE);
    var snapshot =
        new TableChange(
            true,
            List.of(row(1)),
            List.of(),
            List.of(),
            List.of(new ErasureRow(7, erasure.toJson())));
    try (var harness = new OneInputStreamOperatorTestHarness<>(new StreamFlatMap<>(function))) {
      harness.open();
      harness.processElement(snapshot, 0);

      assertThat(harness.extractOutputValues())
          .map(Publication::isErasure)
          .containsExactly(true, false);
      assertThat(harness.extractOutputValues().get(0).json()).isEqualTo(erasure.toJson());
      assertThat(snapshot + " " + harness.extractOutputValues()).doesNotContain("acme");
    }
  }

  private static CounterRow row(int id) {
    Map<String, Object> columns =
        Map.of("id", id, "name", "c" + id, "template", "c" + id, "aggregation", "count");
    return CounterRow.from(columns::get, null);
  }
}
