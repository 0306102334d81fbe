package dev.tally.portal;

import dev.tally.commit.Standing;
import dev.tally.model.Catalog;
import dev.tally.scylla.CqlEraser;
import dev.tally.settings.Settings;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats the {@link Purge} in the background, with a store session of its own. */
final class PurgeThread implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PurgeThread.class);
  private static final long PAUSE_MILLIS = 1_000;
  private static final long PAUSE_AFTER_FAILURE_MILLIS = 10_000;

  private final Thread thread;

  PurgeThread(
      Settings.Store store,
      Supplier<Catalog> catalog,
      Supplier<CompletableFuture<Standing>> standing) {
    thread = new Thread(() -> run(store, catalog, standing), "tally-purge");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private static void run(
      Settings.Store store,
      Supplier<Catalog> catalog,
      Supplier<CompletableFuture<Standing>> standing) {
    try (CqlEraser eraser = new CqlEraser(store)) {
      Purge purge = new Purge(standing, eraser, Clock.systemUTC());
      boolean failing = false;
      while (true) {
        Thread.sleep(failing ? PAUSE_AFTER_FAILURE_MILLIS : PAUSE_MILLIS);
        try {
          purge.pass(catalog.get());
          failing = false;
        } catch (ExecutionException | RuntimeException e) {
          if (!failing) {
            LOG.warn("Purging deleted counters is put off: {}", e.getMessage());
          }
          failing = true;
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }
}
