package dev.tally.bench;

import dev.tally.mysql.MySqlSchema;
import dev.tally.settings.Secret;
import dev.tally.settings.Settings;
import dev.tally.stack.FlinkFolder;
import dev.tally.stack.FlinkServer;
import dev.tally.stack.Home;
import dev.tally.stack.HttpServer;
import dev.tally.stack.Loopback;
import dev.tally.stack.MySqlServer;
import dev.tally.stack.Server;
import dev.tally.stack.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * What {@code tally up} has beside Kafka and the store: MySQL, Flink with both jobs, and the
 * service. They are its own programs with its own flags, over a new keyspace and new topics.
 */
final class WholeStack implements AutoCloseable {
  final Tables tables;
  final Settings settings;
  final ServiceCalls service;

  private final BenchServers rig;
  private final Path folder;
  private final MySqlServer mysql;
  private final Deque<ServerProcess> children = new ArrayDeque<>();

  /** Starts nothing yet. */
  WholeStack(BenchServers rig) throws Exception {
    this.rig = rig;
    tables = new Tables(rig, false);
    folder = rig.work.resolve(tables.keyspace);
    mysql = new MySqlServer(Home.current(), folder.resolve("mysql"), Loopback.freePort());
    Settings.MySql account =
        new Settings.MySql(
            Loopback.HOST,
            mysql.port(),
            "tally",
            MySqlServer.USER,
            new Secret(mysql.password()),
            Settings.Tls.OFF,
            null);
    Settings.Http http =
        new Settings.Http(
            Loopback.HOST, Loopback.freePort(), null, List.of("localhost"), null, null);
    settings = rig.topics(tables.keyspace, List.of()).with("mysql", account).with("http", http);
    service = new ServiceCalls(http.port());
  }

  void start() throws IOException, InterruptedException {
    launch(mysql).awaitReady();
    MySqlSchema.migrate(settings.mysql());
    Path file = rig.file(settings);
    FlinkFolder flink = new FlinkFolder(folder.resolve("flink"));
    ServerProcess jobs =
        launch(
            new FlinkServer(
                Home.current(), flink, Loopback.freePort(), rig.options.parallelism, file));
    launch(new HttpServer(Home.current(), folder.resolve("http"), settings.http().port(), file))
        .awaitReady();
    jobs.awaitReady();
    if (flink.failure().isPresent()) {
      throw new IllegalStateException("The rollup job has ended: " + flink.failure().get());
    }
  }

  /** Creates a counter, and returns its id once it is active. */
  int define(String counter) throws IOException, InterruptedException {
    String name = service.post("/v1/counters", counter, 201).required("name").asText();
    return service.await("/v1/counters/" + name, "status", "active").required("id").asInt();
  }

  private ServerProcess launch(Server server) throws IOException, InterruptedException {
    children.push(rig.launch(server));
    return children.element();
  }

  @Override
  public void close() {
    children.forEach(ServerProcess::close);
  }
}
