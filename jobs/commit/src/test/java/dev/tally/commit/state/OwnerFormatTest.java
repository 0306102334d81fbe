package dev.tally.commit.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.LedgerLine;
import dev.tally.commit.BatchSeal;
import dev.tally.commit.OpenWindows;
import dev.tally.commit.OwnerState;
import dev.tally.commit.Partial;
import dev.tally.commit.RunHistory;
import dev.tally.commit.SealedBatch;
import dev.tally.commit.WindowKey;
import dev.tally.counter.Aggregation;
import dev.tally.counter.CounterShape;
import dev.tally.store.InputPosition;
import dev.tally.store.KeyGroups;
import dev.tally.store.SourcePartition;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class OwnerFormatTest {
  private static final UUID RUN = UUID.randomUUID();
  private static final String WIDEST = "9".repeat(38) + "." + "9".repeat(38);

  @Test
  void twoOwnersBecomeOneAndEveryBatchKeepsItsEpoch() throws Exception {
    SealedBatch early =
        new SealedBatch(new BatchSeal(5, RUN, at(50)), List.of(partial("a", "-0.10")));
    SealedBatch late =
        new SealedBatch(new BatchSeal(6, RUN, at(60)), List.of(partial("東京", WIDEST)));
    List<Partial> open =
        List.of(partial("a", "9223372036854775807"), partial("b", "999999999999999999"));
    OwnerState slow =
        new OwnerState(new RunHistory(Map.of(RUN, 6L), 4), at(60), List.of(early), open, List.of());
    OwnerState fast =
        new OwnerState(
            new RunHistory(Map.of(RUN, 6L), 5), at(60), List.of(late), List.of(), List.of());

    OwnerFormat.Reader reader = new OwnerFormat.Reader(KeyGroups.ALL);
    for (OwnerState state : List.of(slow, fast)) {
      reader.readJobWide(OwnerFormat.jobWide(state));
      OwnerFormat.Writer writer = new OwnerFormat.Writer(String::length);
      writer.take(state);
      for (int group = 0; group < KeyGroups.COUNT; group++) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        writer.writeGroup(group, bytes);
        reader.readGroup(new ByteArrayInputStream(bytes.toByteArray()));
      }
    }
    assertThat(reader.state())
        .usingRecursiveComparison()
        .ignoringCollectionOrder()
        .isEqualTo(new OwnerState(fast.history(), at(60), List.of(early, late), open, List.of()));
  }

  @Test
  void windowsThatStayOpenAreWholeInEveryCheckpointAndItsSizeIsBounded() throws Exception {
    OwnerFormat.Writer writer = new OwnerFormat.Writer(key -> 0);
    OpenWindows open = new OpenWindows();
    RunHistory history = new RunHistory(Map.of(RUN, 6L), 4);
    for (int checkpoint = 1; checkpoint <= 30; checkpoint++) {
      for (int key = 0; key < 1_000; key++) {
        Partial partial = partial("k" + key, "1");
        writer.add(partial);
        open.add(partial);
      }
      OwnerState state = new OwnerState(history, at(1), List.of(), open.partials(), List.of());
      writer.take(state);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      writer.writeGroup(0, bytes);

      OwnerFormat.Reader reader = new OwnerFormat.Reader(KeyGroups.ALL);
      reader.readJobWide(OwnerFormat.jobWide(state));
      reader.readGroup(new ByteArrayInputStream(bytes.toByteArray()));
      OpenWindows restored = new OpenWindows();
      reader.state().open().forEach(restored::add);
      assertThat(restored.partials())
          .hasSize(1_000)
          .map(partial -> partial.aggregate().value().intValue())
          .containsOnly(checkpoint);
      assertThat(bytes.size()).isLessThan(320 << 10);
    }
  }

  @Test
  void theLinesOfOneEventShareItsId() throws Exception {
    OpenWindows open = new OpenWindows();
    List<LedgerLine> lines = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      String identity = i == 50 ? null : "0:" + "x".repeat(1_000);
      lines.add(new LedgerLine(1_799, 1_799, LedgerLine.Kind.EVENT, identity, new BigDecimal(i)));
      open.add(Partial.of(new CounterShape(1, Aggregation.SUM, 0), "k", 0, lines.get(i)));
    }

    byte[] bytes = PartialCodec.INSTANCE.toBytes(open.partials().iterator().next());

    assertThat(bytes.length).isLessThan(3_000);
    assertThat(PartialCodec.INSTANCE.read(Codec.input(bytes)).lines()).isEqualTo(lines);
  }

  private static InputPosition at(long offset) {
    return new InputPosition(Map.of(new SourcePartition("t", "id", 0), offset), 1, 2, 3, Map.of());
  }

  private static Partial partial(String key, String value) {
    return new Partial(
        new WindowKey(new CounterShape(1, Aggregation.SUM, 3_650), key, 900),
        Aggregate.ofStored(Aggregation.SUM, new BigDecimal(value), 2, null));
  }
}
