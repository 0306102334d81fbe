package dev.tally.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One Kafka broker that is its own controller. */
public record KafkaServer(Home home, Path folder, int port, int controllerPort) implements Server {
  public KafkaServer(Home home, Path folder, int port) {
    this(home, folder, port, Loopback.freePort());
  }

  public String bootstrapServers() {
    return Loopback.HOST + ":" + port;
  }

  @Override
  public String name() {
    return "kafka";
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
