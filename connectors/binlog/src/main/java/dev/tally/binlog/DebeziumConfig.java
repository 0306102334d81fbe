package dev.tally.binlog;

import static java.util.stream.Collectors.joining;

import dev.tally.mysql.ErasureRow;
import dev.tally.mysql.MySqlUnavailable;
import dev.tally.mysql.TrustStoreFile;
import dev.tally.mysql.UpperCaseSslMode;
import dev.tally.settings.Settings;
import io.debezium.connector.mariadb.MariaDbConnector;
import io.debezium.connector.mysql.MySqlConnector;
import io.debezium.relational.history.MemorySchemaHistory;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/** Debezium's settings for one run, which stores nothing and so begins with a snapshot. */
final class DebeziumConfig {
  static final String TABLE = "counters";
  static final String PURGES = "counter_purges";
  static final List<String> TABLES = List.of(TABLE, PURGES, ErasureRow.TABLE);
  static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final Map<String, String> SERVER_NEEDS =
      Map.of("log_bin", "ON", "binlog_format", "ROW", "binlog_row_image", "FULL");

  private DebeziumConfig() {}

  /** Asks the server what it is, and throws {@link MySqlUnavailable} if it cannot be followed. */
  static Properties forServer(Settings.MySql mysql, Connection connection) throws SQLException {
    // A replica id, or a JMX name, that an earlier run still holds would block this one.
    int run = ThreadLocalRandom.current().nextInt(1 << 30, Integer.MAX_VALUE);
    Properties config = new Properties();
    config.setProperty("name", "tally-" + run);
    config.setProperty("topic.prefix", "tally-" + run);
    config.setProperty("database.server.id", String.valueOf(run));

    Class<?> connector = connector(mysql, connection);
    config.setProperty("connector.class", connector.getName());
    config.setProperty("database.hostname", mysql.host());
    config.setProperty("database.port", String.valueOf(mysql.port()));
    config.setProperty("database.user", mysql.user());
    config.setProperty("database.password", mysql.password().reveal());
    config.setProperty(
        "database.ssl.mode", sslMode(mysql.tls(), connector == MariaDbConnector.class));
    config.setProperty("driver.propertiesTransform", UpperCaseSslMode.class.getName());
    TrustStoreFile.of(mysql)
        .ifPresent(
            file -> {
              config.setProperty("database.ssl.truststore", file.toString());
              config.setProperty("database.ssl.truststore.password", TrustStoreFile.PASSWORD);
            });
    config.setProperty("database.include.list", mysql.database());
    snapshotByRowLocks(config, mysql.database());
    // No column holds an instant, and the driver refuses zone names such as CEST.
    config.setProperty("driver.connectionTimeZone", "UTC");
    config.setProperty("enable.time.adjuster", "false");

    config.setProperty("offset.storage", MemoryOffsetBackingStore.class.getName());
    config.setProperty("schema.history.internal", MemorySchemaHistory.class.getName());
    config.setProperty("schema.history.internal.store.only.captured.tables.ddl", "true");
    config.setProperty("schema.history.internal.skip.unparseable.ddl", "true");

    // What ChangeAssembler needs: the ends of the snapshot and of transactions, DDL, and comments.
    config.setProperty("notification.enabled.channels", "sink");
    config.setProperty("notification.sink.topic.name", ChangeAssembler.NOTIFICATIONS);
    config.setProperty("provide.transaction.metadata", "true");
    config.setProperty("skipped.operations", "none");
    config.setProperty("include.schema.changes", "true");
    config.setProperty("include.schema.comments", "true");
    config.setProperty("tombstones.on.delete", "false");

    config.setProperty("poll.interval.ms", "50");
    config.setProperty("record.processing.threads", "1");
    config.setProperty("errors.max.retries", "0");
    config.setProperty("connect.timeout.ms", String.valueOf(TIMEOUT.toMillis()));
    config.setProperty("connect.keep.alive.interval.ms", "5000");
    return config;
  }

  /**
   * Debezium notes the binlog's position, reads the rows, and then plays the binlog from there. A
   * transaction enters the binlog before others can see its rows. So one that is in mid-commit lies
   * before the position, and a plain read would miss it too. A locking read waits for it.
   *
   * <p>The tables are read in the order in which the service locks them. Erasures come last, so
   * that no counter is read without the erasures that were asked for before it.
   */
  private static void snapshotByRowLocks(Properties config, String database) {
    String tables = TABLES.stream().map(table -> database + "." + table).collect(joining(","));
    config.setProperty("table.include.list", tables.replace(".", "\\."));
    config.setProperty("snapshot.locking.mode", "none");
    config.setProperty("snapshot.select.statement.overrides", tables);
    for (String table : TABLES) {
      config.setProperty(
          "snapshot.select.statement.overrides." + database + "." + table,
          "SELECT * FROM `%s`.%s LOCK IN SHARE MODE".formatted(database, table));
    }
  }

  /** It holds for Debezium's JDBC connections and its binlog client alike. */
  private static String sslMode(Settings.Tls tls, boolean mariaDb) {
    return switch (tls) {
      case OFF -> mariaDb ? "disable" : "preferred";
      case VERIFY_CA -> mariaDb ? "verify-ca" : "verify_ca";
      case VERIFY_FULL -> mariaDb ? "verify-full" : "verify_identity";
    };
  }

  private static Class<?> connector(Settings.MySql mysql, Connection connection)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SELECT 1 FROM " + TABLE + " LIMIT 1");
      for (Map.Entry<String, String> needed : SERVER_NEEDS.entrySet()) {
        if (!variable(statement, needed.getKey()).equals(needed.getValue())) {
          throw new MySqlUnavailable(mysql, "must run with " + needed + " to be followed.");
        }
      }
      // MariaDB only. Debezium would skip the compressed row events without a word.
      if (variable(statement, "log_bin_compress").equals("ON")) {
        throw new MySqlUnavailable(mysql, "must run with log_bin_compress=OFF to be followed.");
      }
      return variable(statement, "version").contains("MariaDB")
          ? MariaDbConnector.class
          : MySqlConnector.class;
    }
  }

  private static String variable(Statement statement, String name) throws SQLException {
    try (ResultSet row = statement.executeQuery("SHOW GLOBAL VARIABLES LIKE '" + name + "'")) {
      return row.next() ? row.getString(2) : "";
    }
  }
}
