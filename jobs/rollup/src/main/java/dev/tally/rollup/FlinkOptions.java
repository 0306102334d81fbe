package dev.tally.rollup;

import static org.rocksdb.CompressionType.LZ4_COMPRESSION;
import static org.rocksdb.CompressionType.NO_COMPRESSION;

import dev.tally.settings.Settings;
import dev.tally.store.KeyGroups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend.PriorityQueueStateType;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;

/** The Flink options that the job needs, and those that it prefers if the cluster has no say. */
final class FlinkOptions {
  private final ReadableConfig cluster;
  private final Configuration options = new Configuration();
  private final List<String> conflicts = new ArrayList<>();

  private FlinkOptions(ReadableConfig cluster) {
    this.cluster = cluster;
  }

  /** Throws, naming every conflict, if the cluster's options would break exactness. */
  static Configuration over(ReadableConfig cluster, Settings.Rollup rollup) {
    FlinkOptions job = new FlinkOptions(cluster);
    job.need(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    job.need(CheckpointingOptions.ENABLE_UNALIGNED, false);
    job.need(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    job.need(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
    job.need(PipelineOptions.MAX_PARALLELISM, KeyGroups.COUNT);
    job.need(PipelineOptions.OPERATOR_CHAINING, true);
    // An owner waits for as many decoders as there are owners.
    job.need(PipelineOptions.PARALLELISM_OVERRIDES, Map.of());
    // Heap timers would claim the raw keyed state that holds the windows.
    job.need(RocksDBOptions.TIMER_SERVICE_FACTORY, PriorityQueueStateType.ROCKSDB);

    job.options.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, rollup.checkpointInterval());
    job.options.set(PipelineOptions.GENERIC_TYPES, false);
    job.options.set(PipelineOptions.AUTO_GENERATE_UIDS, false);
    job.options.set(PipelineOptions.OBJECT_REUSE, true);
    job.prefer(StateBackendOptions.STATE_BACKEND, "rocksdb");
    job.prefer(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
    job.prefer(RocksDBConfigurableOptions.USE_BLOOM_FILTER, true);
    // Ids fall all over the keys, so every few checkpoints the whole base level is rewritten, and
    // uploaded again. At Flink's 256 MB, a trickle of ids would keep a core busy with that.
    job.prefer(RocksDBConfigurableOptions.MAX_SIZE_LEVEL_BASE, MemorySize.ofMebiBytes(16));
    job.prefer(RocksDBConfigurableOptions.TARGET_FILE_SIZE_BASE, MemorySize.ofMebiBytes(8));
    job.prefer(
        RocksDBConfigurableOptions.COMPRESSION_PER_LEVEL,
        List.of(NO_COMPRESSION, NO_COMPRESSION, NO_COMPRESSION, LZ4_COMPRESSION));
    job.prefer(RocksDBOptions.OPTIONS_FACTORY, RocksTuning.class.getName());
    job.prefer(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
    job.prefer(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
        Duration.ofSeconds(5));
    if (!job.conflicts.isEmpty()) {
      throw new IllegalArgumentException(
          "Tally cannot keep totals exact with these Flink options: "
              + String.join("; ", job.conflicts));
    }
    return job.options;
  }

  private <T> void need(ConfigOption<T> option, T value) {
    cluster
        .getOptional(option)
        .filter(given -> !given.equals(value))
        .ifPresent(given -> conflicts.add(option.key() + " is " + given + " and must be " + value));
    options.set(option, value);
  }

  private <T> void prefer(ConfigOption<T> option, T value) {
    options.set(option, cluster.getOptional(option).orElse(value));
  }
}
