package dev.tally.bench.serve;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import dev.tally.settings.Settings;
import java.net.InetSocketAddress;
import java.time.Duration;

/** A plain session with the store, with the consistency that Tally uses. */
public final class Cql {
  private Cql() {}

  public static CqlSession connect(Settings.Store store, Duration timeout) {
    Duration patience = Duration.ofSeconds(10);
    DriverConfigLoader policy =
        DriverConfigLoader.programmaticBuilder()
            .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "LOCAL_QUORUM")
            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, timeout)
            .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, patience)
            .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, patience)
            .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, patience)
            .withDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(20))
            .withInt(DefaultDriverOption.CONNECTION_MAX_REQUESTS, 30_000)
            .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
            .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
            .withBoolean(DefaultDriverOption.NETTY_DAEMON, true)
            .build();
    CqlSessionBuilder builder =
        CqlSession.builder().withConfigLoader(policy).withLocalDatacenter(store.datacenter());
    store
        .hosts()
        .forEach(host -> builder.addContactPoint(new InetSocketAddress(host, store.port())));
    if (store.user() != null && store.password() != null) {
      builder.withAuthCredentials(store.user(), store.password().reveal());
    }
    return builder.build();
  }
}
