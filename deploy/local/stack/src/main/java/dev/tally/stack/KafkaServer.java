package dev.tally.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One Kafka broker that is its own controller. */
public final class KafkaServer implements Server {
  private final Home home;
  private final Path folder;
  private final int port;
  private final int controllerPort = Loopback.freePort();

  public KafkaServer(Home home, Path folder, int port) {
    this.home = home;
    this.folder = folder;
    this.port = port;
  }

  public String bootstrapServers() {
    return Loopback.HOST + ":" + port;
  }

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public List<String> prepare(Path log) throws IOException {
    FolderWrites.writeTemplate(
        folder.resolve("server.properties"),
        Map.of("port", port, "controllerPort", controllerPort));
    List<String> options = List.of("-Xms128m", "-Xmx384m", "-XX:+UseSerialGC");
    Path jar = home.lib("kafka/tally-kafka-server.jar");
    return JvmCommand.command(folder, log, options, jar, "server.properties", "data");
  }

  /** The broker opens its port only when it has caught up with the controller. */
  @Override
  public boolean isReady() {
    return Loopback.accepts(port);
  }
}
