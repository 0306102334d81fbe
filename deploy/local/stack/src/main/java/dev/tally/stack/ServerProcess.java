package dev.tally.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One run of a server's process. It cannot outlive the JVM that started it. */
public final class ServerProcess implements AutoCloseable {
  /**
   * Becomes the server, keeping its pid, and leaves a subshell that reads a pipe from this JVM. The
   * pipe closes however the JVM ends, and the subshell then kills the server, frozen or not. The
   * terminal's signals are ignored, so that the parent alone decides the order of a shutdown.
   */
  private static final String TETHER =
      "trap '' INT HUP; exec 3<&0 </dev/null;"
          + " (read -r _ <&3; kill -9 $$ 2>/dev/null) & exec \"$@\" 3<&-";

  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(15);
  private static final long OUTPUT_LIMIT_BYTES = 1 << 20;

  private final Server server;
  private final Process process;
  private final Path logs;

  private ServerProcess(Server server, Process process, Path logs) {
    this.server = server;
    this.process = process;
    this.logs = logs;
  }

  /** Starts the process, which logs to {@code NAME.log} and prints to {@code NAME.out}. */
  public static ServerProcess start(Server server, Path logs)
      throws IOException, InterruptedException {
    Files.createDirectories(logs);
    Files.createDirectories(server.folder());
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", TETHER, "tally-tether"));
    command.addAll(server.prepare(logs.resolve(server.name() + ".log")));
    Path output = logs.resolve(server.name() + ".out");
    if (Files.exists(output) && Files.size(output) > OUTPUT_LIMIT_BYTES) {
      Files.move(
          output, logs.resolve(server.name() + ".out.1"), StandardCopyOption.REPLACE_EXISTING);
    }
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(server.folder().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()));
    // A child's settings are complete in its file, and a variable could point it elsewhere.
    builder.environment().keySet().removeIf(name -> name.startsWith("TALLY_"));
    builder.environment().putIfAbsent("MALLOC_ARENA_MAX", "2");
    return new ServerProcess(server, builder.start(), logs);
  }

  public long pid() {
    return process.pid();
  }

  /** Returns once the server takes clients, and fails if it ends first. */
  public void awaitReady() throws InterruptedException {
    long start = System.nanoTime();
    while (!server.isReady()) {
      if (process.waitFor(100, TimeUnit.MILLISECONDS)) {
        throw failure("ended with status " + process.exitValue() + " while starting");
      }
      if (System.nanoTime() - start > START_LIMIT.toNanos()) {
        throw failure("was not ready after " + START_LIMIT.toMinutes() + " minutes");
      }
    }
  }

  /** Waits without limit, since a restarted server may be waiting for another. False if it ends. */
  boolean becomesReady() throws InterruptedException {
    while (!server.isReady()) {
      if (process.waitFor(100, TimeUnit.MILLISECONDS)) {
        return false;
      }
    }
    return true;
  }

  int awaitExit() throws InterruptedException {
    return process.waitFor();
  }

  /** Asks the server to stop, and kills it if it does not. Returns when it is gone. */
  @Override
  public void close() {
    // Through the handle: Process.destroy also closes the tether's pipe, which kills at once.
    ProcessHandle handle = process.toHandle();
    handle.destroy();
    if (!hasEndedWithin(Duration.ofSeconds(1)) && !(thaw() && hasEndedWithin(STOP_LIMIT))) {
      handle.destroyForcibly();
      hasEndedWithin(STOP_LIMIT);
    }
  }

  /** A process under SIGSTOP does not see SIGTERM until it is continued. */
  private boolean thaw() {
    try {
      new ProcessBuilder("/bin/sh", "-c", "kill -CONT " + process.pid()).start();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private boolean hasEndedWithin(Duration limit) {
    return process
        .onExit()
        .thenApply(ended -> true)
        .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private StackException failure(String what) {
    return new StackException(
        server.name() + " " + what + "; see " + logs.resolve(server.name() + ".*") + ".");
  }
}
