package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.tally.bucket.Grain;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The driver's own view of a keyspace: Tally's buckets, and the three stock tables beside them. */
final class Tables {
  /** The stock tables, with the seconds that a row of each covers. */
  static final Map<String, Integer> STOCK =
      Map.of("minutely", 60, "hourly", 3_600, "daily", 86_400);

  final String keyspace;
  private final CqlSession cql;

  Tables(BenchServers rig, boolean withStock) {
    cql = rig.cql();
    keyspace = rig.keyspace();
    if (withStock) {
      for (String table : STOCK.keySet()) {
        cql.execute(
            "CREATE TABLE %s.%s (key text, start timestamp, value bigint, PRIMARY KEY (key, start)) WITH compaction = {'class': 'LeveledCompactionStrategy'}"
                .formatted(keyspace, table));
      }
    }
  }

  /** Prepares CQL in which {@code $ks} stands for the keyspace. */
  PreparedStatement prepare(String statement) {
    return cql.prepare(statement.replace("$ks", keyspace));
  }

  void empty(Collection<String> tables) {
    tables.stream()
        .map(table -> cql.executeAsync("TRUNCATE " + keyspace + "." + table).toCompletableFuture())
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** Every key's total, in each of Tally's grains. */
  Map<String, Map<String, Long>> tallyTotals() {
    Map<String, Map<String, Long>> totals = new HashMap<>();
    Stream.of(Grain.values()).forEach(grain -> totals.put(grain.label(), new HashMap<>()));
    for (Row row : cql.execute("SELECT grain, key, value FROM " + keyspace + ".buckets")) {
      requireNonNull(totals.get(row.getString(0)))
          .merge(
              row.getString(1), requireNonNull(row.getBigDecimal(2)).longValueExact(), Long::sum);
    }
    return totals;
  }

  /** Every key's total, in each stock table. */
  Map<String, Map<String, Long>> stockTotals() {
    Map<String, Map<String, Long>> totals = new HashMap<>();
    for (String table : STOCK.keySet()) {
      Map<String, Long> byKey = new HashMap<>();
      for (Row row : cql.execute("SELECT key, value FROM " + keyspace + "." + table)) {
        byKey.merge(row.getString(0), row.getLong(1), Long::sum);
      }
      totals.put(table, byKey);
    }
    return totals;
  }
}
