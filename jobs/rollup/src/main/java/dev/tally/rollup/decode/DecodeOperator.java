package dev.tally.rollup.decode;

import dev.tally.commit.CatalogNews;
import dev.tally.commit.Posting;
import dev.tally.commit.ReplayShares;
import dev.tally.commit.intake.Claim;
import dev.tally.commit.intake.IdentifiedEvent;
import dev.tally.commit.intake.Intake;
import dev.tally.commit.intake.RecordOrigin;
import dev.tally.commit.state.IdentifiedCodec;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.event.DecodedEvent;
import dev.tally.event.Reject;
import dev.tally.kafka.RejectedEvent;
import dev.tally.record.EventRecord;
import dev.tally.record.RecordContent;
import dev.tally.record.RecordDecoder;
import dev.tally.rollup.serde.CodecType;
import dev.tally.rollup.source.PolledRecords;
import dev.tally.rollup.source.PolledRecords.Slice;
import dev.tally.settings.Settings;
import dev.tally.store.Activity;
import dev.tally.store.InputPosition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Decodes and matches. Postings of events without an id are its main output. It runs on its
 * reader's thread, so the position that it sends ahead of a barrier is the one that is
 * checkpointed.
 */
public final class DecodeOperator extends AbstractStreamOperator<Posting>
    implements OneInputStreamOperator<PolledRecords, Posting> {
  public static final OutputTag<IdentifiedEvent> WITH_ID =
      new OutputTag<>("with-id", new CodecType<>(IdentifiedEvent.class, IdentifiedCodec.INSTANCE));
  public static final OutputTag<RejectedEvent> REJECTS =
      new OutputTag<>("rejects", CodecType.chained(RejectedEvent.class));
  public static final OutputTag<DecoderProgress> PROGRESS =
      new OutputTag<>("progress", Types.POJO(DecoderProgress.class));

  /** What became of the events since the last barrier, as an {@link Activity}'s JSON. */
  public static final OutputTag<String> ACTIVITY = new OutputTag<>("activity", Types.STRING);

  /** Fewer unread records than this are no backlog, however idle the decoder was. */
  private static final long LEAST_BACKLOG_RECORDS = 10_000;

  /** It matches only some counters, so that a replay costs the others nothing. */
  private record ReplayDecoder(Catalog counters, RecordDecoder decoder) {}

  private final Settings settings;
  private transient DecodeMetrics counted;
  private transient Map<String, RecordDecoder> decoders;
  private transient Map<String, ReplayDecoder> replayDecoders;
  private transient RecordExits exits;
  private transient Catalog catalog;
  private transient Intake intake;
  private transient Activity activity;
  private transient CatalogNews news;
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
    exits = new RecordExits();
    catalog = Catalog.EMPTY;
    intake = new Intake(catalog, exits);
    activity = new Activity();
    news = new CatalogNews();
    position = InputPosition.START;
  }

  @Override
  public void processElement(StreamRecord<PolledRecords> element) {
    PolledRecords polled = element.getValue();
    if (polled.position().configVersion() != position.configVersion()) {
      decoders.clear();
      replayDecoders.clear();
      intake.moveActivityTo(activity);
      catalog = polled.catalog();
      intake = new Intake(catalog, exits);
    }
    long nowSecond = Instant.now().getEpochSecond();
    for (Slice slice : polled.slices()) {
      RecordDecoder decoder = decoder(slice.partition().topic(), slice.replayed());
      intake.begin(slice.partition(), slice.replayed(), slice.behind());
      for (EventRecord record : slice.records()) {
        take(record, slice, decoder, nowSecond);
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
        PROGRESS,
        new StreamRecord<>(
            new DecoderProgress(decoder, position, behind, busy, news.next(catalog))));
    intake.moveActivityTo(activity);
    if (!activity.isEmpty()) {
      output.collect(ACTIVITY, new StreamRecord<>(activity.toJson()));
      activity = new Activity();
    }
  }

  private void take(EventRecord record, Slice slice, RecordDecoder decoder, long nowSecond) {
    Supplier<byte[]> packed = () -> kept(record, decoder).pack();
    List<DecodedEvent> events = decoder.decode(record, nowSecond);
    for (int i = 0; i < events.size(); i++) {
      DecodedEvent decoded = events.get(i);
      intake.take(decoded, record.offset(), packed, record.onlyCounter());
      if (decoded.unmatchedType() != null && slice.replayed() == null) {
        counted.unmatched(decoded.unmatchedType()).inc();
      }
    }
    if (!exits.rejects.isEmpty()) {
      reject(
          new RecordOrigin(slice.partition().toString(), record.offset()), kept(record, decoder));
    }
  }

  private static RecordContent kept(EventRecord record, RecordDecoder decoder) {
    return RejectedEvent.keep(record.content(), decoder.asJson(record));
  }

  private void reject(RecordOrigin origin, RecordContent kept) {
    for (Reject reject : exits.rejects) {
      counted.rejected(reject.code()).inc();
      Counter by = reject.counter() == null ? null : catalog.byName(reject.counter());
      Integer counterId = by == null ? null : by.id();
      output.collect(
          REJECTS, new StreamRecord<>(RejectedEvent.of(reject, counterId, origin.text(), kept)));
    }
    exits.rejects.clear();
  }

  /**
   * All counters that replay a topic share one decoder, so a record is parsed once for them all.
   */
  private RecordDecoder decoder(String topic, @Nullable ReplayShares shares) {
    if (shares == null) {
      return decoders.computeIfAbsent(
          topic, unused -> new RecordDecoder(catalog, settings.sourceOf(topic)));
    }
    ReplayDecoder last = replayDecoders.get(topic);
    Catalog had = last == null ? Catalog.EMPTY : last.counters;
    Set<Integer> wanted = shares.byCounterId().keySet();
    if (last == null || wanted.stream().anyMatch(id -> had.byId(id) == null)) {
      Catalog counters = catalog.only(id -> wanted.contains(id) || had.byId(id) != null);
      last = new ReplayDecoder(counters, new RecordDecoder(counters, settings.sourceOf(topic)));
      replayDecoders.put(topic, last);
    }
    return last.decoder;
  }

  private final class RecordExits implements Intake.Exits {
    final List<Reject> rejects = new ArrayList<>();

    @Override
    public void post(Posting posting) {
      counted.increments.inc();
      output.collect(new StreamRecord<>(posting));
    }

    @Override
    public void dedupe(IdentifiedEvent event) {
      counted.increments.inc(event.partials().size());
      for (Claim claim : event.claims()) {
        counted.increments.inc(claim.items().size());
      }
      output.collect(WITH_ID, new StreamRecord<>(event));
    }

    @Override
    public void reject(Reject reject) {
      rejects.add(reject);
    }
  }
}
