package dev.tally.it.billing;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The keys that a counter has rows for, read from the store's own tables. */
final class StoredKeys implements AutoCloseable {
  static final List<String> TABLES = List.of("buckets", "lines", "counter_keys");

  private final String counter;
  private final int id;
  private final CqlSession session;

  StoredKeys(Account account, String counter) throws IOException, InterruptedException {
    this.counter = counter;
    id = account.get("/v1/counters/" + counter).required("id").asInt();
    session = account.tally.cql();
  }

  /** Without the counter's name. It scans the table, so it also finds rows that nothing lists. */
  Set<String> in(String table) {
    String scan = "SELECT key FROM " + table + " WHERE counter_id = ? ALLOW FILTERING";
    Set<String> keys = new TreeSet<>();
    session
        .execute(SimpleStatement.newInstance(scan, id).setTimeout(Duration.ofSeconds(30)))
        .forEach(row -> keys.add(row.getString("key").substring(counter.length() + 1)));
    return keys;
  }

  @Override
  public void close() {
    session.close();
  }
}
