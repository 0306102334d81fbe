package dev.tally.rollup.commit;

import static dev.tally.rollup.Samples.posting;
import static dev.tally.rollup.Samples.serializer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.commit.OpenWindows;
import dev.tally.commit.Partial;
import dev.tally.commit.Posting;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PreAggregateOperatorTest {
  private OneInputStreamOperatorTestHarness<Posting, Partial> harness;

  @BeforeEach
  void open() throws Exception {
    harness =
        new OneInputStreamOperatorTestHarness<>(
            new PreAggregateOperator<Posting>(OpenWindows::add));
    harness.setup(serializer(Partial.class));
    harness.open();
  }

  @AfterEach
  void close() throws Exception {
    harness.close();
  }

  @Test
  void aKeySendsOnePartialAheadOfEachBarrier() throws Exception {
    for (int value = 1; value <= 100; value++) {
      harness.processElement(posting(1, "hot", value), 0);
    }
    assertThat(harness.getOutput()).isEmpty();

    harness.prepareSnapshotPreBarrier(1);
    harness.prepareSnapshotPreBarrier(2);
    assertThat(harness.extractOutputValues())
        .singleElement()
        .satisfies(partial -> assertThat(partial.aggregate().value()).isEqualTo("5050"));
  }

  @Test
  void manyKeysGoOnWithoutWaitingForABarrierAndNoneIsLost() throws Exception {
    int keys = 20_000;
    for (int key = 0; key < keys; key++) {
      harness.processElement(posting(1, "k".repeat(1_000) + key, 1), 0);
    }
    assertThat(harness.getOutput().size()).isBetween(1, keys - 1);

    harness.prepareSnapshotPreBarrier(1);
    assertThat(harness.getOutput().size()).isEqualTo(keys);
  }
}
