package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The machine, the store and the options of a run. */
final class RunConditions {
  private RunConditions() {}

  /** As a few sentences. */
  static String describe(BenchServers rig) throws IOException {
    Options options = rig.options;
    String version =
        requireNonNull(rig.cql().execute("SELECT release_version FROM system.local").one())
            .getString(0);
    String store = rig.isScylla() ? "ScyllaDB" : "Apache Cassandra " + version;
    var system =
        (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    return "%d cores (%s), %.0f GB, Java %s. The store was %s, %s. Each contender had a heap of %d MB unless its row gives another, and each job a parallelism of %d. Scale %s; repeats: %s."
        .formatted(
            system.getAvailableProcessors(),
            processor(),
            system.getTotalMemorySize() / (double) (1 << 30),
            System.getProperty("java.version"),
            store,
            options.config == null
                ? "one node, which shared those cores with Kafka, the contender and the load"
                : "reached through --config",
            options.heapMegabytes,
            options.parallelism,
            options.scale,
            options.repeats);
  }

  private static String processor() throws IOException {
    Path info = Path.of("/proc/cpuinfo");
    List<String> lines = Files.exists(info) ? Files.readAllLines(info) : List.of();
    return lines.stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }
}
