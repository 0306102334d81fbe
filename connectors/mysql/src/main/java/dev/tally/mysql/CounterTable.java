package dev.tally.mysql;

import static dev.tally.mysql.CounterHistory.API;
import static dev.tally.mysql.CounterHistory.PLAIN_SQL;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tally.settings.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Access to the tables of counters and of erasures. Calls block, for about ten seconds at most, and
 * throw {@link MySqlUnavailable}. Opening needs no server.
 */
public final class CounterTable implements AutoCloseable {
  public static final int CONNECTIONS = 4;

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration VALIDATION_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(8);
  private static final int LOCK_WAIT_TIMEOUT = 1205;
  private static final int DEADLOCK = 1213;
  private static final String LOCK_NAME = "CONCAT('tally.', LEFT(DATABASE(), 58))";

  /** What to do with the table. */
  public interface TableWork<T> {
    T on(CounterStatements table) throws SQLException;
  }

  /** What to do with the table of erasures. */
  public interface ErasureWork<T> {
    T on(ErasureStatements table) throws SQLException;
  }

  private interface Transaction<T> {
    T on(Sql sql) throws SQLException;
  }

  private final Settings.MySql mysql;
  private final HikariDataSource pool;

  public CounterTable(Settings.MySql mysql) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("tally-mysql");
    config.setDataSource(Connections.to(mysql, READ_TIMEOUT));
    config.setMaximumPoolSize(CONNECTIONS);
    // The first connection loads the driver, which on a busy machine outlasts a request's wait.
    config.setMinimumIdle(1);
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(CONNECT_TIMEOUT.toMillis());
    config.setValidationTimeout(VALIDATION_TIMEOUT.toMillis());
    config.setConnectionInitSql("SET innodb_lock_wait_timeout = 2, lock_wait_timeout = 2");
    // Its gap locks keep others' inserts out of a write, which would be taken for their author.
    config.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
    this.mysql = mysql;
    this.pool = new HikariDataSource(config);
  }

  public <T> T read(TableWork<T> work) {
    return unlocked(sql -> work.on(new CounterStatements(sql, false)));
  }

  public <T> T readErasures(ErasureWork<T> work) {
    return unlocked(sql -> work.on(new ErasureStatements(sql)));
  }

  /** One transaction, in turn with every {@link #write}. It may be rolled back and run again. */
  public <T> T writeErasures(ErasureWork<T> work) {
    return alone(sql -> work.on(new ErasureStatements(sql)));
  }

  private <T> T unlocked(Transaction<T> work) {
    try (Connection connection = pool.getConnection()) {
      return work.on(new Sql(connection));
    } catch (SQLException e) {
      throw new MySqlUnavailable(mysql, e);
    }
  }

  /**
   * One transaction, and one at a time across all services, so a check holds until its write. The
   * history gets what it changes in the same transaction. The work may be rolled back and run
   * again.
   *
   * @param by the name of the caller's token, if there is one
   */
  public <T> T write(@Nullable String by, TableWork<T> work) {
    return alone(
        sql -> {
          CounterStatements table = new CounterStatements(sql, true);
          CounterHistory history = new CounterHistory(sql, table);
          history.record(PLAIN_SQL, null);
          T result = work.on(table);
          history.record(API, by);
          return result;
        });
  }

  /** Adds to the history what plain SQL has changed since its last entry. It locks no counter. */
  public void recordSql() {
    alone(
        sql -> {
          new CounterHistory(sql, new CounterStatements(sql, false)).record(PLAIN_SQL, null);
          return true;
        });
  }

  /** It lacks what plain SQL has changed since the last {@link #recordSql}. */
  public List<CounterChange> history(HistoryQuery query) {
    return unlocked(sql -> CounterHistory.read(sql, query));
  }

  /**
   * Another service's write or the config job's snapshot may be in the way for a moment. Each wait
   * is shorter than a read's timeout, so that a busy server is not taken for a frozen one.
   */
  private <T> T alone(Transaction<T> work) {
    long began = System.nanoTime();
    while (true) {
      try {
        return attempt(work);
      } catch (SQLException e) {
        boolean rolledBack = e.getErrorCode() == LOCK_WAIT_TIMEOUT || e.getErrorCode() == DEADLOCK;
        if (!rolledBack || System.nanoTime() - began > LOCK_PATIENCE.toNanos()) {
          throw new MySqlUnavailable(mysql, e);
        }
      }
    }
  }

  private <T> T attempt(Transaction<T> work) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      if (!holds(connection, "SELECT GET_LOCK(" + LOCK_NAME + ", 2)")) {
        throw new SQLException("Another service is writing.", "HY000", LOCK_WAIT_TIMEOUT);
      }
      try {
        connection.setAutoCommit(false);
        T result = work.on(new Sql(connection));
        connection.commit();
        return result;
      } finally {
        release(connection);
      }
    }
  }

  private void release(Connection connection) {
    try {
      connection.rollback();
      holds(connection, "SELECT RELEASE_LOCK(" + LOCK_NAME + ")");
    } catch (SQLException e) {
      // Ending the session releases the lock as well.
      pool.evictConnection(connection);
    }
  }

  private static boolean holds(Connection connection, String query) throws SQLException {
    return new Sql(connection).query(query, List.of(), row -> row.getInt(1)).contains(1);
  }

  @Override
  public void close() {
    pool.close();
  }
}
