package dev.tally.bench;

import dev.tally.stack.Loopback;
import dev.tally.stack.Server;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The redis-server on the PATH, on loopback and with nothing kept on disk. */
record RedisServer(Path folder, int port) implements Server {
  private static final String PROGRAM = "redis-server";

  static boolean isInstalled() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, PROGRAM)));
  }

  @Override
  public String name() {
    return "redis";
  }

  @Override
  public List<String> prepare(Path log) {
    return List.of(
        PROGRAM,
        "--bind",
        Loopback.HOST,
        "--port",
        String.valueOf(port),
        "--save",
        "",
        "--appendonly",
        "no");
  }

  @Override
  public boolean isReady() {
    return Loopback.accepts(port);
  }
}
