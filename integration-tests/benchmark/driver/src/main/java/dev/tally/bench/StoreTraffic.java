package dev.tally.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.tally.bench.contender.Message;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Mutations and reads, by table. The local store counts them itself, so the index, the head and the
 * progress are in the figure. For a user's own store they are the writer's count of its totals.
 */
record StoreTraffic(Map<String, Long> writesByTable, long reads) {
  static StoreTraffic soFar(BenchServers rig, Tables tables, Message status) {
    if (rig.options.config != null) {
      return new StoreTraffic(
          Map.of("totals", status.number("storeWrites")),
          status.has("storeReads") ? status.number("storeReads") : 0);
    }
    Map<String, Long> reads = counts(rig, tables, "local_read_latency");
    // The driver polls these two, and the read of the head is part of its compare-and-set.
    reads.keySet().removeIf(table -> table.matches("progress|halt|head"));
    return new StoreTraffic(counts(rig, tables, "local_write_latency"), sum(reads));
  }

  /** The local store's count of a table's reads so far: of single partitions, and of ranges. */
  static long reads(BenchServers rig, Tables tables, String table) {
    return Stream.of("local_read_latency", "local_scan_latency")
        .mapToLong(view -> requireNonNull(counts(rig, tables, view).get(table)))
        .sum();
  }

  StoreTraffic since(StoreTraffic before) {
    Map<String, Long> made = new TreeMap<>(writesByTable);
    before.writesByTable.forEach((table, count) -> made.merge(table, -count, Long::sum));
    made.values().removeIf(count -> count == 0);
    return new StoreTraffic(made, reads - before.reads);
  }

  long writes() {
    return sum(writesByTable);
  }

  String writesText() {
    return writesByTable.entrySet().stream()
        .map(table -> "%s %,d".formatted(table.getKey(), table.getValue()))
        .collect(joining(", "));
  }

  private static Map<String, Long> counts(BenchServers rig, Tables tables, String view) {
    Map<String, Long> counts = new TreeMap<>();
    String query =
        "SELECT table_name, count FROM system_views." + view + " WHERE keyspace_name = ?";
    for (Row row : rig.cql().execute(query, tables.keyspace)) {
      counts.put(requireNonNull(row.getString(0)), row.getLong(1));
    }
    return counts;
  }

  private static long sum(Map<String, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}
