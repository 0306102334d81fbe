package dev.tally.bench.serve;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** A Flink reporter that sums the rollup job's own counters over its tasks. */
public final class JobCounters implements MetricReporterFactory, MetricReporter {
  /** From the job's name to the status's, in which a write is a mutation. */
  private static final Map<String, String> NAMES =
      Map.of(
          "events",
          "events",
          "increments",
          "increments",
          "keysRead",
          "storeReads",
          "keysWritten",
          "storeWrites");

  private static final Map<Counter, String> RUNNING = new ConcurrentHashMap<>();

  static Map<String, Long> sums() {
    Map<String, Long> sums = new HashMap<>();
    NAMES.values().forEach(name -> sums.put(name, 0L));
    RUNNING.forEach((counter, name) -> sums.merge(name, counter.getCount(), Long::sum));
    return sums;
  }

  static void forget() {
    RUNNING.clear();
  }

  @Override
  public MetricReporter createMetricReporter(Properties properties) {
    return this;
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    if (metric instanceof Counter counter && NAMES.containsKey(name)) {
      RUNNING.put(counter, NAMES.get(name));
    }
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

  @Override
  public void open(MetricConfig config) {}

  @Override
  public void close() {}
}
