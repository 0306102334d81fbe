package dev.tally.service.admin;

import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats blocking work on a thread of its own, through any failure, until it is closed. */
final class RepeatingTask implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RepeatingTask.class);
  private static final long PAUSE_MILLIS = 250;
  private static final long PAUSE_AFTER_FAILURE_MILLIS = 5_000;

  /** It must cost next to nothing while there is nothing to do. */
  interface Pass {
    void run() throws ExecutionException, InterruptedException;
  }

  private final Thread thread;

  /** {@code atEnd} runs on the same thread, after the last pass. */
  RepeatingTask(String name, Pass pass, Runnable atEnd) {
    thread = new Thread(() -> repeat(name, pass, atEnd), "tally-" + name);
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private static void repeat(String name, Pass pass, Runnable atEnd) {
    boolean failing = false;
    try {
      while (true) {
        Thread.sleep(failing ? PAUSE_AFTER_FAILURE_MILLIS : PAUSE_MILLIS);
        try {
          pass.run();
          failing = false;
        } catch (ExecutionException | RuntimeException | Error e) {
          if (!failing) {
            LOG.warn("The {} task is put off: {}", name, e.getMessage());
          }
          failing = true;
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } finally {
      atEnd.run();
    }
  }
}
