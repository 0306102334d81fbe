package dev.tally.rollup.decode;

import dev.tally.bucket.Increment;
import dev.tally.commit.Partial;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.event.Reject;
import dev.tally.kafka.EventRecord;
import dev.tally.kafka.RejectedEvent;
import dev.tally.rollup.source.PolledRecords;
import dev.tally.rollup.source.PolledRecords.Slice;
import dev.tally.settings.Settings;
import dev.tally.store.InputPosition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Decodes and matches. Increments of events without an id are its main output. It runs on its
 * reader's thread, so the position that it sends ahead of a barrier is the one that is
 * checkpointed.
 */
public final class DecodeOperator extends AbstractStreamOperator<Increment>
    implements OneInputStreamOperator<PolledRecords, Increment> {
  public static final OutputTag<IdentifiedEvent> WITH_ID =
      new OutputTag<>("with-id", IdentifiedEvent.TYPE);
  public static final OutputTag<RejectedEvent> REJECTS =
      new OutputTag<>("rejects", Types.POJO(RejectedEvent.class));
  public static final OutputTag<DecoderProgress> PROGRESS =
      new OutputTag<>("progress", Types.POJO(DecoderProgress.class));

  /** Fewer unread records than this are no backlog, however idle the decoder was. */
  private static final long LEAST_BACKLOG_RECORDS = 10_000;

  private record Purpose(String topic, @Nullable Integer backfilledId) {}

  private final Settings settings;
  private transient DecodeMetrics counted;
  private transient Map<Purpose, EventDecoder> decoders;
  private transient InputPosition position;
  private transient long unreadRecords;
  private transient long readSinceBarrier;

  public DecodeOperator(Settings settings) {
    this.settings = settings;
  }

  @Override
  public void open() {
    counted = new DecodeMetrics(getMetricGroup());
    decoders = new HashMap<>();
    position = InputPosition.START;
  }

  @Override
  public void processElement(StreamRecord<PolledRecords> element) {
    PolledRecords polled = element.getValue();
    if (polled.position().configVersion() != position.configVersion()) {
      decoders.clear();
    }
    long nowSecond = Instant.now().getEpochSecond();
    for (Slice slice : polled.slices()) {
      EventDecoder decoder = decoder(slice, polled.catalog());
      for (EventRecord record : slice.records()) {
        DecodedEvent decoded =
            decoder.decode(
                record.value(), record.timestampMillis(), record.onlyCounter(), nowSecond);
        emit(decoded);
        account(decoded, slice, record);
      }
      counted.events.inc(slice.records().size());
      readSinceBarrier += slice.records().size();
    }
    unreadRecords = polled.unread();
    position = polled.position();
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    int decoder = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    boolean behind = unreadRecords > Math.max(LEAST_BACKLOG_RECORDS, readSinceBarrier);
    readSinceBarrier = 0;
    output.collect(PROGRESS, new StreamRecord<>(new DecoderProgress(decoder, position, behind)));
  }

  private void emit(DecodedEvent decoded) {
    counted.increments.inc(decoded.increments().size());
    if (decoded.identity() == null) {
      for (Increment increment : decoded.increments()) {
        output.collect(new StreamRecord<>(increment));
      }
    } else {
      List<Partial> partials = new ArrayList<>(decoded.increments().size());
      decoded.increments().forEach(increment -> partials.add(Partial.of(increment)));
      output.collect(
          WITH_ID, new StreamRecord<>(new IdentifiedEvent(decoded.identity(), partials)));
    }
  }

  /** A backfill reports only its own counter's rejects. The first read reported the rest. */
  private void account(DecodedEvent decoded, Slice slice, EventRecord record) {
    boolean live = slice.backfilling() == null;
    for (Reject reject : decoded.rejects()) {
      if (live || reject.counter() != null) {
        counted.rejected(reject.code()).inc();
        String origin = record.origin(slice.partition());
        output.collect(
            REJECTS, new StreamRecord<>(RejectedEvent.of(reject, origin, record.value())));
      }
    }
    if (live && decoded.unmatchedType() != null) {
      counted.unmatched(decoded.unmatchedType()).inc();
    }
  }

  private EventDecoder decoder(Slice slice, Catalog catalog) {
    String topic = slice.partition().topic();
    Counter only = slice.backfilling();
    return decoders.computeIfAbsent(
        new Purpose(topic, only == null ? null : only.id()),
        unused ->
            new EventDecoder(
                only == null ? catalog : Catalog.of(List.of(only)),
                settings.sources().values().stream()
                    .filter(source -> source.topic().equals(topic))
                    .findAny()
                    .orElse(null)));
  }
}
