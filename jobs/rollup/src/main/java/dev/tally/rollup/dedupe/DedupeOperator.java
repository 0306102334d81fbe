package dev.tally.rollup.dedupe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tally.commit.Partial;
import dev.tally.commit.intake.Holding;
import dev.tally.commit.intake.IdLedger;
import dev.tally.commit.intake.IdTakers;
import dev.tally.commit.intake.IdentifiedEvent;
import dev.tally.commit.intake.RecordOrigin;
import dev.tally.commit.intake.Verdicts;
import dev.tally.commit.state.HoldingsFormat;
import dev.tally.event.Reject;
import dev.tally.event.RejectCode;
import dev.tally.kafka.RejectedEvent;
import dev.tally.record.RecordContent;
import dev.tally.rollup.decode.DecodeOperator;
import dev.tally.store.Activity;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.api.common.typeutils.base.array.IntPrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link IdTakers} and {@link IdLedger} in Flink. It sees every record of an id, and so also
 * judges which of them are late, and applies the corrections.
 */
public final class DedupeOperator extends AbstractStreamOperator<Partial>
    implements OneInputStreamOperator<IdentifiedEvent, Partial> {
  /** The name carries the format's version. */
  private static final String TAKERS = "taken-by-v1";

  private static final String HOLDINGS = "holdings";
  private static final int[] NONE = {};

  private final Duration dedupeWindow;
  private final Duration amendWindow;
  private final long filterBytes;
  private transient @Nullable IdState<int[]> takers;
  private transient @Nullable IdState<byte[]> holdings;
  private transient Outputs outputs;
  private transient Counter idReads;

  public DedupeOperator(Duration dedupeWindow, Duration amendWindow, long filterBytes) {
    this.dedupeWindow = dedupeWindow;
    this.amendWindow = amendWindow;
    this.filterBytes = filterBytes;
  }

  @Override
  public void open() {
    outputs = new Outputs();
    idReads = getMetricGroup().counter("idReads");
    takers = state(TAKERS, IntPrimitiveArraySerializer.INSTANCE, dedupeWindow);
    holdings = state(HOLDINGS, BytePrimitiveArraySerializer.INSTANCE, amendWindow);
  }

  private <V> IdState<V> state(String name, TypeSerializer<V> serializer, Duration window) {
    return new IdState<>(
        getRuntimeContext(),
        getKeyedStateBackend(),
        new ValueStateDescriptor<>(name, serializer),
        window,
        filterBytes,
        idReads);
  }

  @Override
  public void processElement(StreamRecord<IdentifiedEvent> element) throws IOException {
    IdentifiedEvent event = element.getValue();
    String id = event.identity();
    IdState<int[]> plain = requireNonNull(takers);
    IdState<byte[]> itemized = requireNonNull(holdings);
    if (IdTakers.areNeededFor(event)) {
      int[] after = IdTakers.judge(event, requireNonNullElse(plain.get(id), NONE), outputs);
      if (after != null) {
        plain.put(id, after, Integer.BYTES * after.length);
      }
    }
    if (IdLedger.isNeededFor(event)) {
      byte[] before = itemized.get(id);
      long nowSecond = getProcessingTimeService().getCurrentProcessingTime() / 1_000;
      List<Holding> after =
          IdLedger.judge(
              event,
              before == null ? List.of() : HoldingsFormat.read(before),
              nowSecond,
              amendWindow,
              outputs);
      if (after != null) {
        byte[] bytes = HoldingsFormat.write(after);
        itemized.put(id, bytes, bytes.length);
      }
      itemized.saveIfFull();
    }
    plain.saveIfFull();
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    if (!outputs.activity.isEmpty()) {
      output.collect(DecodeOperator.ACTIVITY, new StreamRecord<>(outputs.activity.toJson()));
      outputs.activity = new Activity();
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws IOException {
    requireNonNull(takers).barrier();
    requireNonNull(holdings).barrier();
  }

  long idReads() {
    return idReads.getCount();
  }

  @Override
  public void close() throws Exception {
    Stream.of(takers, holdings).filter(Objects::nonNull).forEach(IdState::close);
    super.close();
  }

  private final class Outputs implements Verdicts {
    private final Counter duplicates = getMetricGroup().counter("duplicates");
    private final Map<RejectCode, Counter> rejected = new EnumMap<>(RejectCode.class);
    private Activity activity = new Activity();

    Outputs() {
      for (RejectCode code : List.of(RejectCode.CLOSED, RejectCode.UNKNOWN_EVENT)) {
        rejected.put(code, getMetricGroup().addGroup("code", code.label()).counter("rejected"));
      }
    }

    @Override
    public void add(Partial partial) {
      output.collect(new StreamRecord<>(partial));
    }

    @Override
    public void counted(int counterId) {
      activity.add(counterId, Activity.Outcome.COUNTED, 1);
    }

    @Override
    public void repeated(int counterId) {
      duplicates.inc();
      activity.add(counterId, Activity.Outcome.REPEATED, 1);
    }

    @Override
    public void rejected(int counterId, Reject reject, RecordOrigin origin, byte[] event) {
      requireNonNull(rejected.get(reject.code())).inc();
      activity.add(counterId, Activity.Outcome.REJECTED, 1);
      RecordContent kept = event.length == 0 ? null : RecordContent.unpack(event);
      output.collect(
          DecodeOperator.REJECTS,
          new StreamRecord<>(RejectedEvent.of(reject, counterId, origin.text(), kept)));
    }
  }
}
