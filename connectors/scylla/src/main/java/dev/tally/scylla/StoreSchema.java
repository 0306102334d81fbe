package dev.tally.scylla;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import dev.tally.json.StoredFormat;
import dev.tally.settings.Settings;
import dev.tally.store.StoreHead;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Creates and upgrades the keyspace from the versioned CQL files of the schemas module. */
public final class StoreSchema {
  private static final int VERSION = 1;
  private static final Duration DDL_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration AGREEMENT_POLL = Duration.ofMillis(50);

  private StoreSchema() {}

  /** Applies the versions that are missing. An existing keyspace keeps its replication. */
  public static void migrate(Settings.Store store) {
    try (StoreSession session = StoreSession.open(store, DDL_TIMEOUT)) {
      int found = version(session);
      if (found > 0) {
        StoredFormat.check("The keyspace " + session.keyspace(), found, VERSION);
      }
      CqlSession cql = session.driver();
      cql.setSchemaMetadataEnabled(false);
      if (found == 0) {
        change(
            cql,
            "CREATE KEYSPACE IF NOT EXISTS %s WITH replication = {'class': 'NetworkTopologyStrategy', '%s': %s}"
                .formatted(
                    session.keyspace(),
                    store.datacenter().replace("'", "''"),
                    store.replicationFactor()));
      }
      cql.execute("USE " + session.keyspace());
      for (int version = found + 1; version <= VERSION; version++) {
        statements(version).forEach(statement -> change(cql, statement));
        if (version == 1) {
          // Only a new keyspace gets a head. Making up a lost one would let events count twice.
          new CqlCommitStore(session).createHead(StoreHead.FIRST).join();
        }
        cql.execute("INSERT INTO schema_versions (version) VALUES (?)", version);
      }
    }
  }

  /**
   * Returns once every connected node has the change, since the next statement may go to any. The
   * driver does not wait while its schema metadata is off, and its own check trusts stale gossip.
   */
  private static void change(CqlSession cql, String ddl) {
    cql.execute(ddl);
    long start = System.nanoTime();
    while (!nodesAgree(cql)) {
      if (System.nanoTime() - start > DDL_TIMEOUT.toNanos()) {
        throw new IllegalStateException(
            "The store's nodes do not agree on the schema. Run `tally migrate` again once they do.");
      }
      LockSupport.parkNanos(AGREEMENT_POLL.toNanos());
    }
  }

  private static boolean nodesAgree(CqlSession cql) {
    var query =
        SimpleStatement.newInstance("SELECT schema_version FROM system.local WHERE key = 'local'");
    return cql.getMetadata().getNodes().values().stream()
            .filter(node -> node.getOpenConnections() > 0)
            .map(node -> requireNonNull(cql.execute(query.setNode(node)).one()).getUuid(0))
            .distinct()
            .count()
        <= 1;
  }

  static void check(StoreSession session) {
    int found = version(session);
    if (found < VERSION) {
      throw new IllegalStateException(
          "The keyspace %s is at schema version %s, and this release needs %s. Run `tally migrate`."
              .formatted(session.keyspace(), found, VERSION));
    }
    StoredFormat.check("The keyspace " + session.keyspace(), found, VERSION);
  }

  private static int version(StoreSession session) {
    try {
      int newest = 0;
      for (Row row :
          session
              .driver()
              .execute("SELECT version FROM " + session.keyspace() + ".schema_versions")) {
        newest = Math.max(newest, row.getInt(0));
      }
      return newest;
    } catch (InvalidQueryException noSuchTable) {
      return 0;
    }
  }

  private static List<String> statements(int version) {
    String file = "/dev/tally/schemas/cql/V" + version + ".cql";
    try (InputStream in = requireNonNull(StoreHead.class.getResourceAsStream(file), file)) {
      String cql = new String(in.readAllBytes(), UTF_8).replaceAll("--.*", "");
      return Arrays.stream(cql.split(";", -1)).filter(statement -> !statement.isBlank()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
