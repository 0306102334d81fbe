package dev.tally.server.flink;

import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/** A job manager, a task manager and the web UI in this process, on loopback. */
record LocalCluster(MiniCluster cluster, Path settings) {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int ROCKSDB_MEBIBYTES = 256;

  static LocalCluster start(int port, int parallelism, Path savepoints, Path settings)
      throws Exception {
    int slots = parallelism + 1; // config-cdc takes one
    long managed = (long) slots * Math.max(32, ROCKSDB_MEBIBYTES / parallelism);
    MemorySize network = MemorySize.ofMebiBytes(32 + (long) parallelism * parallelism);
    Configuration flink = new Configuration();
    flink.set(RestOptions.ADDRESS, LOOPBACK);
    flink.set(RestOptions.BIND_ADDRESS, LOOPBACK);
    flink.set(RestOptions.BIND_PORT, Integer.toString(port));
    flink.set(RestOptions.SERVER_NUM_THREADS, 2);
    flink.set(JobManagerOptions.BIND_HOST, LOOPBACK);
    flink.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
    flink.set(WebOptions.SUBMIT_ENABLE, false);
    flink.set(WebOptions.CANCEL_ENABLE, false);
    flink.set(WebOptions.REFRESH_INTERVAL, Duration.ofSeconds(2));
    flink.set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(managed));
    flink.set(TaskManagerOptions.NETWORK_MEMORY_MIN, network);
    flink.set(TaskManagerOptions.NETWORK_MEMORY_MAX, network);
    flink.set(CheckpointingOptions.SAVEPOINT_DIRECTORY, "file://" + savepoints);
    // RocksDB's working files are rebuilt from a checkpoint, so they live in the temporary folder.
    flink.set(CoreOptions.TMP_DIRS, "tmp");
    String log = System.getProperty("tally.log.file");
    flink.set(WebOptions.LOG_PATH, log);
    flink.set(TaskManagerOptions.TASK_MANAGER_LOG_PATH, log);
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(flink)
                .setCommonBindAddress(LOOPBACK)
                .setNumSlotsPerTaskManager(slots)
                .build());
    cluster.start();
    return new LocalCluster(cluster, settings);
  }

  /** As {@code flink run}: the jar's main method builds the graph in a class loader of its own. */
  SubmittedJob submit(Path jar, int parallelism, Configuration job, SavepointRestoreSettings from)
      throws Exception {
    job.set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
    try (PackagedProgram program =
        PackagedProgram.newBuilder()
            .setJarFile(jar.toFile())
            .setArguments("--config", settings.toString())
            .setConfiguration(job)
            .setSavepointRestoreSettings(from)
            .build()) {
      JobGraph graph = PackagedProgramUtils.createJobGraph(program, job, parallelism, false);
      JobID id = cluster.submitJob(graph).get().getJobID();
      return new SubmittedJob(cluster, id);
    }
  }
}
