package dev.tally.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The process that runs a Flink cluster with both jobs. */
public final class FlinkServer implements Server {
  private final Home home;
  private final FlinkFolder folder;
  private final int port;
  private final int parallelism;
  private final Path settings;

  public FlinkServer(Home home, FlinkFolder folder, int port, int parallelism, Path settings) {
    this.home = home;
    this.folder = folder;
    this.port = port;
    this.parallelism = parallelism;
    this.settings = settings;
  }

  @Override
  public String name() {
    return "flink";
  }

  @Override
  public Path folder() {
    return folder.path();
  }

  @Override
  public List<String> prepare(Path log) throws IOException {
    Files.deleteIfExists(folder.jobState());
    List<String> options =
        List.of(
            "-Xms256m",
            "-Xmx" + (640 + 128 * parallelism) + "m",
            "-XX:+UseParallelGC",
            // SIGTERM ends the process at once. Flink's shutdown hooks would delete working files
            // under a checkpoint in flight, and a restart needs nothing but the last complete one.
            "-Xrs");
    return JvmCommand.command(
        folder.path(),
        log,
        options,
        home.lib("flink/tally-flink-server.jar"),
        Integer.toString(port),
        Integer.toString(parallelism),
        home.lib("jobs").toString(),
        settings.toString());
  }

  @Override
  public boolean isReady() {
    return folder.isRunning() || folder.failure().isPresent();
  }
}
