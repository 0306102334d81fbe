package dev.tally.it.upgrade;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import dev.tally.it.Servers;
import java.time.Duration;

/** Reaches a store past Tally, which would refuse a keyspace of an earlier release. */
final class Keyspaces {
  private Keyspaces() {}

  /** {@code keyspace} may be null. */
  static CqlSession connect(Servers.Cql store, String keyspace) {
    return CqlSession.builder()
        .addContactPoint(store.address())
        .withLocalDatacenter(store.datacenter())
        .withKeyspace(keyspace)
        .withConfigLoader(
            DriverConfigLoader.programmaticBuilder()
                .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofMinutes(1))
                // Each of these would otherwise add seconds of waiting.
                .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                .build())
        .build();
  }
}
