package dev.tally.bench.stock;

import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.contrib.streaming.state.EmbeddedRocksDBStateBackend;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.StateBackendFactory;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.streaming.api.operators.StreamFilter;

/**
 * Keeps the ids in RocksDB, since a day of them does not fit on a heap, and the windows on the
 * heap. Flink's own backends take all of a job's state, and in RocksDB each increment would be
 * three reads and three writes.
 */
public final class IdsOnDisk implements StateBackendFactory<StateBackend> {
  @Override
  public StateBackend createFromConfig(ReadableConfig config, ClassLoader loader) {
    return new ByOperator(
        new EmbeddedRocksDBStateBackend().configure(config, loader),
        new HashMapStateBackend().configure(config, loader));
  }

  private record ByOperator(StateBackend disk, StateBackend heap) implements StateBackend {
    /** The only filter of a keyed stream is {@link FirstOfId}. */
    @Override
    public <K> CheckpointableKeyedStateBackend<K> createKeyedStateBackend(
        KeyedStateBackendParameters<K> operator) throws Exception {
      boolean hasIds =
          operator.getOperatorIdentifier().startsWith(StreamFilter.class.getSimpleName());
      return (hasIds ? disk : heap).createKeyedStateBackend(operator);
    }

    @Override
    public OperatorStateBackend createOperatorStateBackend(OperatorStateBackendParameters operator)
        throws Exception {
      return heap.createOperatorStateBackend(operator);
    }

    @Override
    public boolean useManagedMemory() {
      return true;
    }
  }
}
