package dev.tally.rollup.decode;

import static dev.tally.rollup.Samples.PARTITION;
import static dev.tally.rollup.Samples.TIME;
import static dev.tally.rollup.Samples.catalog;
import static dev.tally.rollup.Samples.counter;
import static dev.tally.rollup.Samples.position;
import static dev.tally.rollup.Samples.serializer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tally.commit.Posting;
import dev.tally.commit.ReplayShares;
import dev.tally.commit.intake.IdentifiedEvent;
import dev.tally.counter.Catalog;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.event.SourceTopic;
import dev.tally.kafka.RejectedEvent;
import dev.tally.record.EventRecord;
import dev.tally.record.RecordContent;
import dev.tally.rollup.source.PolledRecords;
import dev.tally.rollup.source.PolledRecords.Slice;
import dev.tally.settings.Settings;
import dev.tally.store.InputPosition;
import dev.tally.store.Landmarks;
import dev.tally.store.OffsetRange;
import dev.tally.store.Settlement;
import dev.tally.store.Warning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DecodeOperatorTest {
  private static final String RIDE = "{'type':'ride','city':'Oslo','fare':7}";
  private static final Catalog BOTH = catalog(2, counter(1, false), counter(2, true));

  private OneInputStreamOperatorTestHarness<PolledRecords, Posting> harness;

  @BeforeEach
  void open() throws Exception {
    open(Settings.DEFAULTS);
  }

  private void open(Settings settings) throws Exception {
    harness = new OneInputStreamOperatorTestHarness<>(new DecodeOperator(settings), 4, 4, 3);
    harness.setup(serializer(Posting.class));
    harness.open();
  }

  @AfterEach
  void close() throws Exception {
    harness.close();
  }

  @Test
  void anEventGoesOnToDedupeOrToTheRejectsByWhatItHolds() throws Exception {
    poll(BOTH, null, 0, RIDE, "{'id':'x','type':'ride','city':'Rome','fare':1}", "not JSON");

    assertThat(keys()).containsExactly("c1:Oslo", "c2:Oslo");
    assertThat(side(DecodeOperator.WITH_ID))
        .flatExtracting(IdentifiedEvent::partials)
        .extracting(partial -> partial.window().key())
        .containsExactly("c1:Rome", "c2:Rome");
    assertThat(side(DecodeOperator.REJECTS))
        .extracting(RejectedEvent::origin)
        .containsExactly("tally.events-0@2");
  }

  @Test
  void aNewCatalogAppliesFromItsFirstRecord() throws Exception {
    poll(catalog(1, counter(1, false)), null, 0, RIDE);
    poll(catalog(2, counter(2, false)), null, 0, RIDE);
    assertThat(keys()).containsExactly("c1:Oslo", "c2:Oslo");
  }

  @Test
  void aBackfillCountsAndRejectsForItsCounterAlone() throws Exception {
    poll(
        BOTH,
        new ReplayShares(Map.of(2, List.of(new OffsetRange(0, 3))), Map.of(2, 3L)),
        0,
        RIDE,
        "not JSON",
        "{'type':'ride','city':'Oslo','fare':'x'}");
    assertThat(keys()).containsExactly("c2:Oslo");
    assertThat(side(DecodeOperator.REJECTS))
        .extracting(RejectedEvent::counter, RejectedEvent::counterId)
        .containsExactly(tuple("c2", 2));
  }

  @Test
  void aNewCounterThatBackfillsCannotHaveForgottenAnUpdatedRow() throws Exception {
    harness.close();
    open(
        Settings.DEFAULTS.with(
            "sources",
            Map.of(
                "s",
                Map.of(
                    "topic",
                    PARTITION.topic(),
                    "type",
                    "ride",
                    "idField",
                    "id",
                    "envelope",
                    SourceTopic.Wrapping.DEBEZIUM))));
    var itemized =
        CounterJson.read(CounterJson.write(counter(1, true).definition()).put("itemized", true));
    long since = TIME.getEpochSecond();
    Catalog catalog =
        Catalog.EMPTY.with(
            List.of(new Catalog.Entry(new CounterRecord(1, itemized, null, false, "", since), 1)));

    poll(
        catalog,
        new ReplayShares(Map.of(1, List.of(new OffsetRange(0, 1))), Map.of()),
        0,
        "{'op':'u','after':{'id':1,'city':'Oslo','fare':7}}");

    assertThat(side(DecodeOperator.WITH_ID))
        .flatMap(IdentifiedEvent::claims)
        .map(claim -> claim.replaced().earliestSecond())
        .containsExactly(since);
  }

  @Test
  void countersThatReplayTogetherEachTakeTheirOwnOffsets() throws Exception {
    var shares = Map.of(1, List.of(new OffsetRange(0, 2)), 2, List.of(new OffsetRange(1, 3)));

    poll(
        BOTH,
        new ReplayShares(shares, Map.of()),
        0,
        RIDE,
        RIDE.replace("Oslo", "Rome"),
        RIDE.replace("Oslo", "Bern"));

    assertThat(keys()).containsExactly("c1:Oslo", "c1:Rome", "c2:Rome", "c2:Bern");
  }

  @Test
  void eachBarrierIsPrecededByThePositionAndWhetherABacklogWaits() throws Exception {
    harness.prepareSnapshotPreBarrier(1);
    poll(BOTH, null, 50_000, RIDE);
    harness.prepareSnapshotPreBarrier(2);
    poll(BOTH, null, 9_000, RIDE, RIDE);
    harness.prepareSnapshotPreBarrier(3);
    harness.prepareSnapshotPreBarrier(4);
    poll(BOTH, null, 50_000, RIDE);
    harness.prepareSnapshotPreBarrier(5);
    poll(BOTH, null, 0, RIDE);
    harness.prepareSnapshotPreBarrier(6);

    assertThat(side(DecodeOperator.PROGRESS))
        .containsExactly(
            new DecoderProgress(3, InputPosition.START, false, false, ""),
            new DecoderProgress(3, position(2, 1), true, false, ""),
            new DecoderProgress(3, position(2, 2), true, false, ""),
            new DecoderProgress(3, position(2, 2), false, false, ""),
            new DecoderProgress(3, position(2, 1), true, false, ""),
            new DecoderProgress(3, position(2, 1), false, false, ""));
  }

  @Test
  void aDecoderIsBusyOnlyForTheBarrierAfterManyRecords() throws Exception {
    poll(BOTH, null, 0, Collections.nCopies(10_001, RIDE).toArray(String[]::new));
    harness.prepareSnapshotPreBarrier(1);
    poll(BOTH, null, 0, RIDE);
    harness.prepareSnapshotPreBarrier(2);

    assertThat(side(DecodeOperator.PROGRESS))
        .map(DecoderProgress::busy)
        .containsExactly(true, false);
  }

  @Test
  void sideOutputsCrossTheNetworkWholeWithoutKryo() throws Exception {
    var backfills = Map.of(2, new InputPosition.Backfill(1, 3));
    var progress =
        new DecoderProgress(
            3,
            new InputPosition(
                Map.of(PARTITION, 4L),
                5,
                6,
                7,
                backfills,
                Map.of(PARTITION, new Landmarks(1, 2)),
                List.of(new Warning("a", "b")),
                new Settlement(Map.of(3, 8L), 9)),
            true,
            true,
            "");
    assertThat(sent(DecodeOperator.PROGRESS, progress)).isEqualTo(progress);
  }

  private static <T> T sent(OutputTag<T> tag, T value) throws IOException {
    var config =
        new SerializerConfigImpl(new Configuration().set(PipelineOptions.GENERIC_TYPES, false));
    var serializer = tag.getTypeInfo().createSerializer(config);
    var out = new DataOutputSerializer(64);
    serializer.serialize(value, out);
    return serializer.deserialize(new DataInputDeserializer(out.getCopyOfBuffer()));
  }

  private void poll(Catalog catalog, ReplayShares replayed, long unread, String... events)
      throws Exception {
    List<EventRecord> records = new ArrayList<>();
    for (String event : events) {
      byte[] json = event.replace('\'', '"').getBytes(UTF_8);
      records.add(
          new EventRecord(records.size(), 0, TIME.toEpochMilli(), RecordContent.of(json), null));
    }
    List<Slice> slices = List.of(new Slice(PARTITION, records, replayed, Set.of()));
    harness.processElement(
        new PolledRecords(slices, catalog, position(catalog.version(), events.length), unread), 0);
  }

  private List<String> keys() {
    return harness.extractOutputValues().stream()
        .map(posting -> posting.increment().key())
        .toList();
  }

  private <T> List<T> side(OutputTag<T> tag) {
    return harness.getSideOutput(tag).stream().map(StreamRecord::getValue).toList();
  }
}
