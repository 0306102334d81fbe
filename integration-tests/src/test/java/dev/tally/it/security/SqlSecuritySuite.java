package dev.tally.it.security;

import static dev.tally.it.security.Certificates.HOST;
import static dev.tally.it.security.NoSecretLogged.assertRefused;
import static dev.tally.it.security.SecuredMySql.PASSWORD;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.binlog.BinlogFollower;
import dev.tally.it.Servers;
import dev.tally.mysql.Connections;
import dev.tally.mysql.CounterStatements;
import dev.tally.mysql.CounterTable;
import dev.tally.mysql.MySqlSchema;
import dev.tally.mysql.TableChange;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Tls;
import dev.tally.stack.Loopback;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** TLS and logins for SQL and the binlog, which every kind of SQL server must pass. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ExtendWith(NoSecretLogged.class)
abstract class SqlSecuritySuite {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private SecuredMySql server;

  abstract SecuredMySql startServer() throws Exception;

  @BeforeAll
  void start() throws Exception {
    server = startServer();
    server.setUp();
  }

  @AfterAll
  void stop() {
    server.close();
  }

  @Test
  void followsTheBinlogWithTheRightLogin() throws Exception {
    follow(server.settings());
  }

  @Test
  void onlyVerifyFullMindsTheHostsName() throws Exception {
    refused(server.settings(Loopback.HOST, PASSWORD, Tls.VERIFY_FULL, "authority"), "not trusted");
    follow(server.settings(Loopback.HOST, PASSWORD, Tls.VERIFY_CA, "authority"));
  }

  @Test
  void aWrongPasswordIsNamed() {
    refused(
        server.settings(HOST, Passwords.of("wrong"), Tls.VERIFY_FULL, "authority"),
        "mysql.password");
  }

  @Test
  void anUntrustedCertificateIsNamed() {
    Settings.MySql wary = server.settings(HOST, PASSWORD, Tls.VERIFY_CA, "stranger");
    refused(wary, "not trusted");
    refused(server.settings(HOST, PASSWORD, Tls.VERIFY_FULL, null), "mysql.caFile");
    try (CounterTable pooled = new CounterTable(wary)) {
      assertRefused(() -> pooled.read(CounterStatements::all)).hasMessageContaining("not trusted");
    }
  }

  @Test
  void aCaFileWithoutCertificatesIsNamed() {
    Settings.MySql good = server.settings();
    String key = Certificates.shared().key("authority");
    refused(
        new Settings.MySql(HOST, good.port(), "tally", good.user(), PASSWORD, Tls.VERIFY_CA, key),
        "mysql.caFile: " + key + " must hold certificates");
  }

  static void refused(Settings.MySql mysql, String cause) {
    assertRefused(() -> MySqlSchema.migrate(mysql)).hasMessageContaining(cause);
    try (BinlogFollower follower = BinlogFollower.start(mysql, change -> {})) {
      assertRefused(
              () -> {
                throw follower.failure().get(1, MINUTES);
              })
          .hasMessageContaining(cause);
    }
  }

  /** The snapshot comes by JDBC, and the row after it by the binlog client. */
  private static void follow(Settings.MySql mysql) throws Exception {
    Queue<TableChange> changes = new ConcurrentLinkedQueue<>();
    String name = Servers.uniqueName("secure");
    try (BinlogFollower follower = BinlogFollower.start(mysql, changes::add);
        Connection connection = Connections.to(mysql, PATIENCE).getConnection();
        Statement sql = connection.createStatement()) {
      assertThat(next(follower, changes).whole()).isTrue();
      sql.execute("INSERT INTO counters (name, template) VALUES ('%1$s', '%1$s')".formatted(name));
      TableChange change = next(follower, changes);
      assertThat(change.whole()).isFalse();
      assertThat(change.rows()).singleElement().matches(row -> row.name().equals(name));
    }
  }

  private static TableChange next(BinlogFollower follower, Queue<TableChange> changes) {
    await().atMost(PATIENCE).until(() -> !changes.isEmpty() || follower.failure().isDone());
    assertThat(follower.failure().getNow(null)).isNull();
    return changes.remove();
  }
}
