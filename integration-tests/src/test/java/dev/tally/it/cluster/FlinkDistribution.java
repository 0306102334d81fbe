package dev.tally.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import dev.tally.stack.Loopback;
import dev.tally.stack.Server;
import dev.tally.stack.ServerProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A session cluster run by the scripts of the distribution that {@code -Dtally.flink} names. */
final class FlinkDistribution implements AutoCloseable {
  private final Path home = Path.of(System.getProperty("tally.flink", ""));
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port = Loopback.freePort();
  private final Map<String, ServerProcess> processes = new HashMap<>();
  private final Path folder;

  FlinkDistribution(Path folder) throws IOException {
    assertThat(home.resolve("bin/flink")).as("Run `integration-tests/cluster flink`").exists();
    this.folder = folder;
    Path conf = Files.createDirectories(folder.resolve("conf"));
    try (var files = Files.list(home.resolve("conf"))) {
      for (Path file : files.toList()) {
        Files.copy(file, conf.resolve(file.getFileName()));
      }
    }
    Files.createDirectories(folder.resolve("logs"));
    // The distribution's own settings hold, and keep it on localhost.
    Files.writeString(
        conf.resolve("config.yaml"),
        """

        rest.bind-address: localhost
        rest.port: %s
        jobmanager.rpc.port: %s
        taskmanager.numberOfTaskSlots: 2
        heartbeat.interval: 1s
        execution.checkpointing.dir: "%s"
        io.tmp.dirs: "%s"
        """
            .formatted(
                port,
                Loopback.freePort(),
                folder.resolve("checkpoints").toUri(),
                Files.createDirectories(folder.resolve("tmp"))),
        StandardOpenOption.APPEND);
  }

  void startJobManager() throws IOException, InterruptedException {
    start("jobmanager", command("jobmanager.sh", "start-foreground"));
  }

  void startTaskManager(String id) throws IOException, InterruptedException {
    start(id, command("taskmanager.sh", "start-foreground", "-Dtaskmanager.resource-id=" + id));
  }

  void awaitTaskManagers(int count) {
    Steps.await(count + " task managers")
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> json("/overview").path("taskmanagers").asInt(), found -> found == count);
  }

  void kill(String taskManager) {
    Steps.kill(processes.remove(taskManager));
  }

  /** Runs {@code bin/flink}, which must succeed, and returns what it printed. */
  String flink(String... words) throws IOException, InterruptedException {
    Steps.say("flink " + String.join(" ", words));
    Path output = Files.createTempFile(folder.resolve("logs"), "client", ".out");
    Process process =
        new ProcessBuilder(command("flink", words))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      boolean succeeded = process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() == 0;
      assertThat(succeeded)
          .as("flink succeeded. It printed:%n%s", Files.readString(output))
          .isTrue();
      return Files.readString(output);
    } finally {
      process.destroyForcibly();
    }
  }

  HttpResponse<String> get(String path) throws IOException, InterruptedException {
    URI uri = URI.create("http://localhost:" + port + path);
    return client.send(
        HttpRequest.newBuilder(uri).timeout(Duration.ofMinutes(1)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  JsonNode json(String path) throws IOException, InterruptedException {
    return Json.MAPPER.readTree(get(path).body());
  }

  private void start(String name, List<String> command) throws IOException, InterruptedException {
    processes.put(
        name, ServerProcess.start(new Script(name, folder, command), folder.resolve("logs")));
  }

  private List<String> command(String script, String... words) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1",
                "FLINK_CONF_DIR=" + folder.resolve("conf"),
                "FLINK_LOG_DIR=" + folder.resolve("logs"),
                "FLINK_PID_DIR=" + folder.resolve("tmp"),
                home.resolve("bin").resolve(script).toString()));
    command.addAll(List.of(words));
    return command;
  }

  @Override
  public void close() {
    processes.values().forEach(Steps::kill);
  }

  /** Each script ends by becoming its JVM, so the child's pid is the server's. */
  private record Script(String name, Path folder, List<String> command) implements Server {
    @Override
    public List<String> prepare(Path log) {
      return command;
    }

    @Override
    public boolean isReady() {
      throw new UnsupportedOperationException("Ask the REST API.");
    }
  }
}
