package dev.tally.rollup.dedupe;

import static dev.tally.rollup.Samples.partial;
import static dev.tally.rollup.Samples.serializer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bucket.LedgerLine;
import dev.tally.commit.Partial;
import dev.tally.commit.intake.Circumstances;
import dev.tally.commit.intake.Claim;
import dev.tally.commit.intake.Deadline;
import dev.tally.commit.intake.IdentifiedEvent;
import dev.tally.commit.intake.Item;
import dev.tally.commit.intake.RecordOrigin;
import dev.tally.record.RecordContent;
import dev.tally.rollup.Samples;
import dev.tally.rollup.decode.DecodeOperator;
import dev.tally.store.KeyGroups;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(booleans = {true, false})
class DedupeOperatorTest {
  private static final Duration WINDOW = Duration.ofHours(1);

  @Parameter boolean onRocksDb;

  private long filterBytes = 1 << 20;
  private DedupeOperator operator;
  private KeyedOneInputStreamOperatorTestHarness<String, IdentifiedEvent, Partial> harness;

  @BeforeEach
  void open() throws Exception {
    open(null);
  }

  @AfterEach
  void close() throws Exception {
    harness.close();
  }

  @Test
  void eachCounterTakesAnIdOnce() throws Exception {
    assertThat(takers("a", 1)).containsExactly(1);
    assertThat(takers("a", 1, 2)).containsExactly(2);
    assertThat(takers("a", 1, 2)).isEmpty();
    assertThat(takers("b", 1, 2)).containsExactly(1, 2);
  }

  @Test
  void aCounterTakesEveryElementOfAnEventOrNone() throws Exception {
    assertThat(takers("a", 1, 1, 1)).containsExactly(1, 1, 1);
    assertThat(takers("a", 1, 1, 1, 1, 2, 2)).containsExactly(2, 2);
    harness.snapshot(1, 1);
    assertThat(takers("a", 1, 2, 2)).isEmpty();
  }

  @Test
  void aRestoreRemembersTheIdsOfItsCheckpointAndNoLaterOnes() throws Exception {
    takers("before", 1);
    OperatorSubtaskState saved = harness.snapshot(1, 1);
    takers("after", 1);
    close();

    open(saved);
    assertThat(takers("before", 1)).isEmpty();
    assertThat(takers("after", 1)).containsExactly(1);
  }

  @Test
  void aRestoredIdIsKnownBeforeWhileAndAfterTheStateIsScanned() throws Exception {
    List<String> ids = IntStream.range(0, 70_000).mapToObj(i -> "id é" + i).toList();
    for (String id : ids) {
      takers(id, 1);
    }
    // More than fit in memory between checkpoints.
    var backend = harness.getOperator().getKeyedStateBackend();
    try (var keys = backend.getKeys("taken-by-v1", VoidNamespace.INSTANCE)) {
      assertThat(keys.count()).isBetween(1L, ids.size() - 1L);
    }
    assertThat(takers(ids.get(0), 1)).isEmpty();
    OperatorSubtaskState saved = harness.snapshot(1, 1);
    close();

    open(saved);
    for (int barrier = 2; barrier <= 6; barrier++) {
      assertThat(takers("new" + barrier, 1)).containsExactly(1);
      for (int i = barrier; i < ids.size(); i += 50) {
        assertThat(takers(ids.get(i), 1)).isEmpty();
      }
      harness.snapshot(barrier, barrier);
    }
    assertThat(takers("new2", 1)).isEmpty();
    close();

    // It also closes in the middle of a scan.
    open(saved);
    assertThat(takers("new2", 1)).containsExactly(1);
  }

  @Test
  void newIdsAreReadOnlyFromStateOnTheHeap() throws Exception {
    for (int i = 0; i < 100; i++) {
      takers("id" + i, 1);
    }
    assertThat(operator.idReads()).isEqualTo(onRocksDb ? 0 : 100);
  }

  @Test
  void aNewScanIncludesTheIdsSinceTheLastCheckpoint() throws Exception {
    close();
    // It takes 1,024 ids, and is scanned again after 512.
    filterBytes = 512;
    open(null);
    for (int i = 0; i < 600; i++) {
      takers("id" + i, 1);
    }
    harness.snapshot(1, 1);

    for (int i = 0; i < 600; i++) {
      assertThat(takers("id" + i, 1)).isEmpty();
    }
  }

  @Test
  void anIdIsForgottenAfterTheWindowHoweverOftenItWasRepeated() throws Exception {
    takers("a", 1);
    harness.snapshot(1, 1);
    harness.setStateTtlProcessingTime(WINDOW.toMillis() - 1);
    assertThat(takers("a", 1)).isEmpty();
    harness.setStateTtlProcessingTime(WINDOW.toMillis());
    assertThat(takers("a", 1)).containsExactly(1);
  }

  @Test
  void anItemizedIdIsVoidedOnceAfterARestoreAndOutlivesThePlainWindow() throws Exception {
    assertThat(lines("a", LedgerLine.Kind.EVENT)).containsExactly("event 5");
    OperatorSubtaskState saved = harness.snapshot(1, 1);
    assertThat(lines("a", LedgerLine.Kind.VOID)).containsExactly("void -5");
    close();
    open(saved);
    harness.setStateTtlProcessingTime(WINDOW.toMillis());

    assertThat(lines("a", LedgerLine.Kind.VOID)).containsExactly("void -5");
    assertThat(lines("a", LedgerLine.Kind.VOID)).isEmpty();
    assertThat(lines("b", LedgerLine.Kind.VOID)).isEmpty();
    assertThat(harness.getSideOutput(DecodeOperator.REJECTS))
        .map(reject -> reject.getValue().code() + " " + reject.getValue().origin())
        .containsExactly("unknown_event t-0@7");
    assertThat(harness.getSideOutput(DecodeOperator.REJECTS))
        .map(reject -> reject.getValue().counterId())
        .doesNotContainNull();
  }

  private List<String> lines(String id, LedgerLine.Kind kind) throws Exception {
    harness.getOutput().clear();
    List<Item> items =
        kind == LedgerLine.Kind.VOID ? List.of() : List.of(new Item("key", new BigDecimal(5)));
    Claim claim =
        new Claim(
            Samples.counter(1, false).shape(), "c1", true, Deadline.NONE, items, 900, false, null);
    var record =
        new Circumstances(
            kind,
            false,
            true,
            0,
            new RecordOrigin("t-0", 7),
            RecordContent.of(new byte[] {1}).pack());
    harness.processElement(new IdentifiedEvent(id, List.of(), List.of(claim), record), 0);
    return harness.extractOutputValues().stream()
        .map(partial -> partial.lines().get(0))
        .map(line -> line.kind().label() + " " + line.value())
        .toList();
  }

  private void open(OperatorSubtaskState state) throws Exception {
    operator = new DedupeOperator(WINDOW, WINDOW.multipliedBy(2), filterBytes);
    harness =
        new KeyedOneInputStreamOperatorTestHarness<>(
            operator, IdentifiedEvent::identity, Types.STRING, KeyGroups.COUNT, 1, 0);
    harness.setStateBackend(
        onRocksDb ? new EmbeddedRocksDBStateBackend() : new HashMapStateBackend());
    harness.setup(serializer(Partial.class));
    harness.initializeState(state);
    harness.open();
  }

  /** Offers an event that matched these counters, and gives those that took it. */
  private List<Integer> takers(String id, int... counters) throws Exception {
    harness.getOutput().clear();
    var partials = IntStream.of(counters).mapToObj(c -> partial(c, "key", 1)).toList();
    harness.processElement(new IdentifiedEvent(id, partials), 0);
    return harness.extractOutputValues().stream().map(p -> p.window().counter().id()).toList();
  }
}
