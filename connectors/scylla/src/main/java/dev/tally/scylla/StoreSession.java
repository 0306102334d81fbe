package dev.tally.scylla;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import dev.tally.settings.Settings;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A connection to the store, and the driver's policy in one place. Thread-safe. */
public final class StoreSession implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  private final CqlSession session;
  private final String keyspace;

  private StoreSession(CqlSession session, String keyspace) {
    this.session = session;
    this.keyspace = CqlIdentifier.fromInternal(keyspace).asCql(true);
  }

  /** Connects and checks the schema's version. It blocks. The timeout applies to each request. */
  public static StoreSession connect(Settings.Store store, Duration timeout) {
    return connect(store, timeout, session -> session);
  }

  /** Connects, and gives what takes the session over. If that cannot be made, the session ends. */
  public static <T> T connect(
      Settings.Store store, Duration timeout, Function<StoreSession, T> user) {
    StoreSession session = open(store, timeout);
    try {
      StoreSchema.check(session);
      return user.apply(session);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  static StoreSession open(Settings.Store store, Duration timeout) {
    CqlSessionBuilder builder =
        CqlSession.builder()
            .withConfigLoader(policy(timeout))
            .withClassLoader(StoreSession.class.getClassLoader())
            .withLocalDatacenter(store.datacenter());
    store
        .hosts()
        .forEach(host -> builder.addContactPoint(new InetSocketAddress(host, store.port())));
    StoreSecurity.apply(store, builder);
    try {
      return new StoreSession(builder.build(), store.keyspace());
    } catch (AllNodesFailedException e) {
      throw StoreSecurity.refusal(store, e).orElseGet(() -> new StoreUnreachable(store, e));
    }
  }

  private static DriverConfigLoader policy(Duration timeout) {
    return DriverConfigLoader.programmaticBuilder(StoreSession.class.getClassLoader())
        // With quorums on both sides, a count that was read once is never read lower.
        .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "LOCAL_QUORUM")
        .withString(DefaultDriverOption.REQUEST_SERIAL_CONSISTENCY, "LOCAL_SERIAL")
        .withBoolean(DefaultDriverOption.REQUEST_DEFAULT_IDEMPOTENCE, true)
        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, timeout)
        .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, CONNECT_TIMEOUT)
        .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, CONNECT_TIMEOUT)
        .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, CONNECT_TIMEOUT)
        .withDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(20))
        .withDuration(DefaultDriverOption.RECONNECTION_BASE_DELAY, Duration.ofMillis(200))
        .withDuration(DefaultDriverOption.RECONNECTION_MAX_DELAY, Duration.ofSeconds(2))
        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
        .withBoolean(DefaultDriverOption.REQUEST_WARN_IF_SET_KEYSPACE, false)
        .withBoolean(DefaultDriverOption.NETTY_DAEMON, true)
        .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
        .build();
  }

  CqlSession driver() {
    return session;
  }

  /** The keyspace's name, quoted for CQL. */
  String keyspace() {
    return keyspace;
  }

  /** Prepares CQL in which {@code $ks} stands for the keyspace. It blocks. */
  PreparedStatement prepare(String cql) {
    return session.prepare(cql.replace("$ks", keyspace));
  }

  CompletableFuture<Void> run(Statement<?> statement) {
    return session.executeAsync(statement).thenAccept(unused -> {}).toCompletableFuture();
  }

  /** All the rows of a query, through every page. */
  CompletableFuture<List<Row>> rows(Statement<?> statement) {
    return session
        .executeAsync(statement)
        .toCompletableFuture()
        .thenCompose(page -> collect(page, new ArrayList<>(page.remaining())));
  }

  private static CompletableFuture<List<Row>> collect(AsyncResultSet page, List<Row> rows) {
    page.currentPage().forEach(rows::add);
    return page.hasMorePages()
        ? page.fetchNextPage().toCompletableFuture().thenCompose(next -> collect(next, rows))
        : CompletableFuture.completedFuture(rows);
  }

  @Override
  public void close() {
    session.forceCloseAsync().toCompletableFuture().join();
  }
}
