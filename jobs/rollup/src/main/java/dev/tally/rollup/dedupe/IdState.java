package dev.tally.rollup.dedupe;

import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.runtime.state.VoidNamespace;
import org.jspecify.annotations.Nullable;

/**
 * A value for each id, in keyed state that expires, behind a filter and a buffer. Confined to the
 * task's thread.
 */
final class IdState<V> implements AutoCloseable {
  /** A compaction calls into Java for the time, which is slow. */
  private static final long IDS_FOR_A_CLOCK_READ = 100_000;

  private final KeyedStateBackend<String> backend;
  private final ValueState<V> state;
  private final Counter reads;
  private final UnsavedIds<V> unsaved = new UnsavedIds<>();
  private final @Nullable IdFilter filter;

  IdState(
      RuntimeContext context,
      KeyedStateBackend<String> backend,
      ValueStateDescriptor<V> descriptor,
      Duration window,
      long filterBytes,
      Counter reads) {
    this.backend = backend;
    this.reads = reads;
    descriptor.enableTimeToLive(
        StateTtlConfig.newBuilder(window)
            .cleanupInRocksdbCompactFilter(IDS_FOR_A_CLOCK_READ)
            .build());
    state = context.getState(descriptor);
    // Only RocksDB's keys come from a snapshot, and state on the heap needs no filter.
    filter =
        backend.getBackendTypeIdentifier().equals(StateBackendLoader.ROCKSDB_STATE_BACKEND_NAME)
            ? new IdFilter(
                filterBytes, () -> backend.getKeys(descriptor.getName(), VoidNamespace.INSTANCE))
            : null;
  }

  /** The id must be the backend's current key. */
  @Nullable V get(String id) throws IOException {
    if (filter != null && !filter.mayHold(id)) {
      return null;
    }
    V recent = unsaved.get(id);
    if (recent != null) {
      return recent;
    }
    reads.inc();
    return state.value();
  }

  /** After {@link #get} of the same id. */
  void put(String id, V value, int valueBytes) {
    unsaved.put(id, value, valueBytes);
    if (filter != null) {
      filter.add(id);
    }
  }

  /** It changes the backend's current key, so it must wait until a record is done with. */
  void saveIfFull() throws IOException {
    if (unsaved.isFull()) {
      save();
    }
  }

  /**
   * Flink copies the state after this. An id left unsaved would be in no checkpoint, and a scan
   * that began before the save would leave it out of the filter. Either way it would count again.
   */
  void barrier() throws IOException {
    save();
    if (filter != null) {
      filter.step();
    }
  }

  private void save() throws IOException {
    unsaved.moveTo(
        (keyGroup, id, value) -> {
          backend.setCurrentKeyAndKeyGroup(id, keyGroup);
          state.update(value);
        });
  }

  /** A scan must end before RocksDB does. */
  @Override
  public void close() {
    if (filter != null) {
      filter.close();
    }
  }
}
