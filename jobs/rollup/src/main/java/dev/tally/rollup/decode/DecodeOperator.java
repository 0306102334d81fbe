package dev.tally.rollup.decode;

import dev.tally.bucket.Increment;
import dev.tally.commit.Partial;
import dev.tally.commit.ReplayShares;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.event.Reject;
import dev.tally.event.RejectCode;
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
import java.util.Set;
import java.util.function.IntPredicate;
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

  /** It matches only some counters, so that a replay costs the others nothing. */
  private record ReplayDecoder(Catalog counters, EventDecoder decoder) {}

  private final Settings settings;
  private transient DecodeMetrics counted;
  private transient Map<String, EventDecoder> decoders;
  private transient Map<String, ReplayDecoder> replayDecoders;
  private transient InputPosition position;
  private transient long unreadRecords;
  private transient long readSinceBarrier;
  private transient boolean wasFarBehind;

  public DecodeOperator(Settings settings) {
    this.settings = settings;
  }

  @Override
  public void open() {
    counted = new DecodeMetrics(getMetricGroup());
    decoders = new HashMap<>();
    replayDecoders = new HashMap<>();
    position = InputPosition.START;
  }

  @Override
  public void processElement(StreamRecord<PolledRecords> element) {
    PolledRecords polled = element.getValue();
    if (polled.position().configVersion() != position.configVersion()) {
      decoders.clear();
      replayDecoders.clear();
    }
    long nowSecond = Instant.now().getEpochSecond();
    for (Slice slice : polled.slices()) {
      Catalog catalog = polled.catalog();
      ReplayShares shares = slice.replayed();
      EventDecoder decoder = decoder(slice.partition().topic(), catalog, shares);
      for (EventRecord record : slice.records()) {
        DecodedEvent decoded =
            decoder.decode(
                record.value(), record.timestampMillis(), record.onlyCounter(), nowSecond);
        if (shares != null) {
          decoded = share(decoded, catalog, id -> shares.gives(id, record.offset()));
        }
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
    boolean farBehind = unreadRecords > Math.max(LEAST_BACKLOG_RECORDS, readSinceBarrier);
    // Sealed just short of a backlog's end, most keys would be written again for its last events.
    boolean behind = farBehind || (wasFarBehind && unreadRecords > 0);
    boolean busy = readSinceBarrier > LEAST_BACKLOG_RECORDS;
    wasFarBehind = farBehind;
    readSinceBarrier = 0;
    output.collect(
        PROGRESS, new StreamRecord<>(new DecoderProgress(decoder, position, behind, busy)));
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

  /**
   * What a replay takes of an event: its own counters' increments and rejects. The first read
   * reported the other rejects. Old events are what a replay is for, so one too old to keep is no
   * fault.
   */
  private static DecodedEvent share(DecodedEvent decoded, Catalog catalog, IntPredicate takes) {
    List<Reject> rejects = new ArrayList<>(decoded.rejects());
    rejects.removeIf(
        reject -> {
          Counter by = reject.counter() == null ? null : catalog.byName(reject.counter());
          return by == null || !takes.test(by.id()) || reject.code() == RejectCode.EXPIRED;
        });
    return decoded.only(counter -> takes.test(counter.id()), rejects);
  }

  private void account(DecodedEvent decoded, Slice slice, EventRecord record) {
    for (Reject reject : decoded.rejects()) {
      counted.rejected(reject.code()).inc();
      String origin = record.origin(slice.partition());
      output.collect(REJECTS, new StreamRecord<>(RejectedEvent.of(reject, origin, record.value())));
    }
    if (decoded.unmatchedType() != null) {
      counted.unmatched(decoded.unmatchedType()).inc();
    }
  }

  /**
   * All counters that replay a topic share one decoder, so a record is parsed once for them all.
   */
  private EventDecoder decoder(String topic, Catalog catalog, @Nullable ReplayShares shares) {
    if (shares == null) {
      return decoders.computeIfAbsent(topic, unused -> new EventDecoder(catalog, source(topic)));
    }
    ReplayDecoder last = replayDecoders.get(topic);
    Catalog had = last == null ? Catalog.EMPTY : last.counters;
    Set<Integer> wanted = shares.byCounterId().keySet();
    if (last == null || wanted.stream().anyMatch(id -> had.byId(id) == null)) {
      Catalog counters =
          Catalog.of(
              catalog.counters().stream()
                  .filter(c -> wanted.contains(c.id()) || had.byId(c.id()) != null)
                  .toList());
      last = new ReplayDecoder(counters, new EventDecoder(counters, source(topic)));
      replayDecoders.put(topic, last);
    }
    return last.decoder;
  }

  private Settings.@Nullable Source source(String topic) {
    return settings.sources().values().stream()
        .filter(source -> source.topic().equals(topic))
        .findAny()
        .orElse(null);
  }
}
