package dev.tally.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The process that runs a Flink cluster with both jobs. */
public record FlinkServer(Home home, FlinkFolder flink, int port, int parallelism, Path settings)
    implements Server {
  @Override
  public String name() {
    return "flink";
  }

  @Override
  public Path folder() {
    return flink.path();
  }

  @Override
  public List<String> prepare(Path log) throws IOException {
    Files.deleteIfExists(flink.jobState());
    List<String> options =
        List.of(
            "-Xms256m",
            "-Xmx" + (640 + 128 * parallelism) + "m",
            "-XX:+UseParallelGC",
            // SIGTERM ends the process at once. Flink's shutdown hooks would delete working files
            // under a checkpoint in flight, and a restart needs nothing but the last complete one.
            "-Xrs");
    return JvmCommand.command(
        flink.path(),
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
    return flink.isRunning() || flink.failure().isPresent();
  }
}
