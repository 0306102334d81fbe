package dev.tally.rollup.dedupe;

import dev.tally.commit.Partial;
import dev.tally.rollup.decode.IdentifiedEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.IntPrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Lets each counter take an id once. The state lists the counters that have, so an event that one
 * of them rejected can be fixed and sent again without counting twice in the others.
 */
public final class DedupeOperator extends AbstractStreamOperator<Partial>
    implements OneInputStreamOperator<IdentifiedEvent, Partial> {
  /** The name carries the format's version. */
  private static final String STATE = "taken-by-v1";

  /** A compaction calls into Java for the time, which is slow. */
  private static final long IDS_FOR_A_CLOCK_READ = 100_000;

  private static final int[] NONE = {};

  private final Duration window;
  private final long filterBytes;
  private transient ValueState<int[]> takenBy;
  private transient UnsavedIds unsaved;
  private transient @Nullable IdFilter filter;
  private transient Counter duplicates;
  private transient Counter idReads;

  public DedupeOperator(Duration window, long filterBytes) {
    this.window = window;
    this.filterBytes = filterBytes;
  }

  @Override
  public void open() {
    ValueStateDescriptor<int[]> descriptor =
        new ValueStateDescriptor<>(STATE, IntPrimitiveArraySerializer.INSTANCE);
    descriptor.enableTimeToLive(
        StateTtlConfig.newBuilder(window)
            .cleanupInRocksdbCompactFilter(IDS_FOR_A_CLOCK_READ)
            .build());
    takenBy = getRuntimeContext().getState(descriptor);
    unsaved = new UnsavedIds();
    duplicates = getMetricGroup().counter("duplicates");
    idReads = getMetricGroup().counter("idReads");
    KeyedStateBackend<String> backend = getKeyedStateBackend();
    // Only RocksDB's keys come from a snapshot, and state on the heap needs no filter.
    if (backend.getBackendTypeIdentifier().equals(StateBackendLoader.ROCKSDB_STATE_BACKEND_NAME)) {
      filter = new IdFilter(filterBytes, () -> backend.getKeys(STATE, VoidNamespace.INSTANCE));
    }
  }

  @Override
  public void processElement(StreamRecord<IdentifiedEvent> element) throws IOException {
    IdentifiedEvent event = element.getValue();
    int[] before = takers(event.identity());
    int[] after = Arrays.copyOf(before, before.length + event.partials().size());
    int size = before.length;
    int counter = 0;
    boolean isRepeat = false;
    for (Partial partial : event.partials()) {
      // The partials of an array's elements follow each other, and are one event to their counter.
      if (partial.window().counter().id() != counter) {
        counter = partial.window().counter().id();
        isRepeat = ArrayUtils.contains(before, counter);
        if (isRepeat) {
          duplicates.inc();
        } else {
          after[size++] = counter;
        }
      }
      if (!isRepeat) {
        output.collect(new StreamRecord<>(partial));
      }
    }
    if (size > before.length) {
      unsaved.put(event.identity(), size == after.length ? after : Arrays.copyOf(after, size));
      if (filter != null) {
        filter.add(event.identity());
      }
      if (unsaved.isFull()) {
        save();
      }
    }
  }

  private int[] takers(String identity) throws IOException {
    if (filter != null && !filter.mayHold(identity)) {
      return NONE;
    }
    int[] recent = unsaved.takers(identity);
    if (recent != null) {
      return recent;
    }
    idReads.inc();
    int[] stored = takenBy.value();
    return stored == null ? NONE : stored;
  }

  private void save() throws IOException {
    KeyedStateBackend<String> backend = getKeyedStateBackend();
    unsaved.moveTo(
        (keyGroup, id, takers) -> {
          backend.setCurrentKeyAndKeyGroup(id, keyGroup);
          takenBy.update(takers);
        });
  }

  /**
   * Flink copies the state after this. An id left unsaved would be in no checkpoint, and a scan
   * that began before the save would leave it out of the filter. Either way it would count again.
   */
  @Override
  public void snapshotState(StateSnapshotContext context) throws IOException {
    save();
    if (filter != null) {
      filter.step();
    }
  }

  long idReads() {
    return idReads.getCount();
  }

  /** A scan must end before RocksDB does. */
  @Override
  public void close() throws Exception {
    if (filter != null) {
      filter.close();
    }
    super.close();
  }
}
