package dev.tally.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Keeps servers running, each from a thread of its own, until it is closed. */
public final class Supervisor implements AutoCloseable {
  private static final Duration FIRST_DELAY = Duration.ofMillis(250);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(15);

  private final Path logs;
  private final Consumer<String> say;
  private final Runnable onRestart;

  // Guarded by this.
  private final Map<String, ServerProcess> children = new LinkedHashMap<>();
  private final List<Thread> keepers = new ArrayList<>();
  private boolean closed;

  public Supervisor(Path logs, Consumer<String> say, Runnable onRestart) {
    this.logs = logs;
    this.say = say;
    this.onRestart = onRestart;
  }

  /**
   * Starts a server. The result completes when it is first ready, and fails if it never is. From
   * then on the server is started again whenever its process ends.
   */
  public synchronized CompletableFuture<Void> start(Server server) {
    if (closed) {
      return CompletableFuture.failedFuture(new StackException("The stack is stopping."));
    }
    CompletableFuture<Void> ready = new CompletableFuture<>();
    Thread keeper = new Thread(() -> keep(server, ready), "keep-" + server.name());
    keeper.setDaemon(true);
    keepers.add(keeper);
    keeper.start();
    return ready;
  }

  public synchronized Map<String, Long> pids() {
    Map<String, Long> pids = new LinkedHashMap<>();
    children.forEach((name, child) -> pids.put(name, child.pid()));
    return pids;
  }

  /** Stops all the servers at once, and returns when they are gone. */
  @Override
  public void close() {
    List<Thread> stopping;
    synchronized (this) {
      closed = true;
      stopping = List.copyOf(keepers);
    }
    stopping.forEach(Thread::interrupt);
    try {
      for (Thread keeper : stopping) {
        keeper.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void keep(Server server, CompletableFuture<Void> ready) {
    try {
      String ending;
      try (ServerProcess child = launch(server)) {
        child.awaitReady();
        ready.complete(null);
        ending = ending(child);
      }
      keepRestarting(server, ending);
    } catch (InterruptedException e) {
      ready.completeExceptionally(new StackException("The stack is stopping.", e));
    } catch (IOException | RuntimeException e) {
      ready.completeExceptionally(e);
    }
  }

  /** The delay doubles while the server keeps ending before it is ready. */
  private void keepRestarting(Server server, String firstEnding) throws InterruptedException {
    String ending = firstEnding;
    Duration delay = FIRST_DELAY;
    while (!isClosed()) {
      say.accept(server.name() + " " + ending + "; starting it again.");
      Thread.sleep(delay.toMillis());
      delay = Duration.ofMillis(Math.min(2 * delay.toMillis(), LONGEST_DELAY.toMillis()));
      try (ServerProcess child = launch(server)) {
        onRestart.run();
        if (child.becomesReady()) {
          say.accept(server.name() + " is back.");
          delay = FIRST_DELAY;
        }
        ending = ending(child);
      } catch (IOException | RuntimeException e) {
        ending = "could not start (" + e.getMessage() + ")";
      }
    }
  }

  private ServerProcess launch(Server server) throws IOException, InterruptedException {
    ServerProcess child = ServerProcess.start(server, logs);
    synchronized (this) {
      children.put(server.name(), child);
    }
    return child;
  }

  private static String ending(ServerProcess child) throws InterruptedException {
    return "ended with status " + child.awaitExit();
  }

  private synchronized boolean isClosed() {
    return closed;
  }
}
