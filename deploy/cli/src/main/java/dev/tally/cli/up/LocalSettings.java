package dev.tally.cli.up;

import dev.tally.settings.Secret;
import dev.tally.settings.Settings;
import dev.tally.stack.Loopback;
import dev.tally.stack.MySqlServer;
import dev.tally.stack.Ports;
import dev.tally.stack.StoreServer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The user's settings, pointed at the local servers. */
final class LocalSettings {
  private final Settings given;
  private final List<String> replaced = new ArrayList<>();
  private final Settings effective;

  LocalSettings(Settings given, Ports ports, String mysqlPassword) {
    this.given = given;
    String host = Loopback.HOST;
    var kafka =
        new Settings.Kafka(
            local("kafka.servers", s -> s.kafka().servers(), host + ":" + ports.kafka()),
            given.kafka().topicPrefix(),
            given.kafka().partitions(),
            local("kafka.replicationFactor", s -> s.kafka().replicationFactor(), 1),
            withoutSecurity(given.kafka().properties()));
    note("store.user", s -> s.store().user(), null);
    note("store.tls", s -> s.store().tls(), Settings.Tls.OFF);
    note("mysql.tls", s -> s.mysql().tls(), Settings.Tls.OFF);
    note("http.certificateFile", s -> s.http().certificateFile(), null);
    var store =
        new Settings.Store(
            local("store.hosts", s -> s.store().hosts(), List.of(host)),
            local("store.port", s -> s.store().port(), ports.cql()),
            given.store().keyspace(),
            local("store.datacenter", s -> s.store().datacenter(), StoreServer.DATACENTER),
            local("store.replicationFactor", s -> s.store().replicationFactor(), 1),
            null,
            null);
    var mysql =
        new Settings.MySql(
            local("mysql.host", s -> s.mysql().host(), host),
            local("mysql.port", s -> s.mysql().port(), ports.mysql()),
            given.mysql().database(),
            local("mysql.user", s -> s.mysql().user(), MySqlServer.USER),
            local("mysql.password", s -> s.mysql().password(), new Secret(mysqlPassword)));
    String flinkUrl = "http://" + host + ":" + ports.flink();
    var http =
        new Settings.Http(
            local("http.host", s -> s.http().host(), host),
            local("http.port", s -> s.http().port(), ports.http()),
            local("http.flinkUrl", s -> s.http().flinkUrl(), flinkUrl),
            // With a list, foreign names are refused whatever auth says.
            given.http().allowedHosts().isEmpty()
                ? List.of("localhost")
                : given.http().allowedHosts(),
            null,
            null);
    effective =
        new Settings(
            kafka,
            store,
            mysql,
            http,
            withOwnToken(given.auth()),
            given.rollup(),
            given.query(),
            given.sources());
  }

  Settings effective() {
    return effective;
  }

  /** The names of the settings that the user gave and that do not hold. */
  List<String> replaced() {
    return List.copyOf(replaced);
  }

  private <T> T local(String name, Function<Settings, @Nullable Object> setting, T value) {
    note(name, setting, value);
    return value;
  }

  private void note(
      String name, Function<Settings, @Nullable Object> setting, @Nullable Object value) {
    Object wanted = setting.apply(given);
    if (!Objects.equals(wanted, value)
        && !Objects.equals(wanted, setting.apply(Settings.DEFAULTS))) {
      replaced.add(name);
    }
  }

  private Map<String, Secret> withoutSecurity(Map<String, Secret> properties) {
    Map<String, Secret> kept = new LinkedHashMap<>(properties);
    if (kept.keySet().removeIf(name -> name.matches("(security|sasl|ssl)\\..*"))) {
      replaced.add("kafka.properties for TLS and SASL");
    }
    return kept;
  }

  /** {@code up} reads the status and defines the demo's counters, whatever roles the user made. */
  private static Settings.Auth withOwnToken(Settings.Auth auth) {
    if (auth.tokens().isEmpty()) {
      return auth;
    }
    List<Settings.Token> tokens = new ArrayList<>(auth.tokens());
    Secret secret = new Secret(UUID.randomUUID().toString());
    String name = "tally-up-" + UUID.randomUUID().toString().substring(0, 8);
    tokens.add(0, new Settings.Token(name, secret, Settings.Role.ADMIN));
    return new Settings.Auth(false, List.copyOf(tokens));
  }
}
