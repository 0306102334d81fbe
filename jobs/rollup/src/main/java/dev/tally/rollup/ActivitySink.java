package dev.tally.rollup;

import dev.tally.scylla.ActivityRow;
import dev.tally.scylla.StoreSession;
import dev.tally.store.Activity;
import dev.tally.store.RunActivity;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds up what became of the events, and keeps the sum in the store. One task does it, on a thread
 * of its own, so that counting never waits for it. It has no state: after a failover it goes on
 * from the stored sum, and the events that are read again count again.
 */
record ActivitySink(JobRun run) implements Sink<String> {
  private static final Logger LOG = LoggerFactory.getLogger(ActivitySink.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  @Override
  public SinkWriter<String> createWriter(WriterInitContext context) {
    return new Writer(run);
  }

  private static final class Writer implements SinkWriter<String> {
    private final JobRun run;
    private final Instant started = Instant.now();
    private final ExecutorService thread =
        Executors.newSingleThreadExecutor(task -> new Thread(task, "tally-activity"));

    // The task's thread has these.
    private Activity waiting = new Activity();
    private Future<?> writing = CompletableFuture.completedFuture(null);

    // And the writer's own thread these.
    private final Activity sum = new Activity();
    private @Nullable StoreSession session;
    private @Nullable RunActivity before;
    private boolean failing;

    private volatile boolean isStored;

    Writer(JobRun run) {
      this.run = run;
    }

    @Override
    public void write(String more, Context unused) {
      waiting.addAll(Activity.fromJson(more));
    }

    /** At a barrier. A second copy of the job stops before its first, and so writes nothing. */
    @Override
    public void flush(boolean endOfInput) {
      if (writing.isDone() && !(isStored && waiting.isEmpty())) {
        Activity more = waiting;
        waiting = new Activity();
        writing = thread.submit(() -> store(more));
      }
    }

    private void store(Activity more) {
      isStored = false;
      sum.addAll(more);
      try {
        if (session == null) {
          session = StoreSession.connect(run.settings().store(), TIMEOUT);
        }
        ActivityRow row = new ActivityRow(session);
        if (before == null) {
          before =
              row.read()
                  .get()
                  .filter(found -> found.run().equals(run.id()))
                  .orElse(new RunActivity(run.id(), started, new Activity()));
          sum.addAll(before.activity());
        }
        row.write(new RunActivity(run.id(), before.since(), sum)).get();
        isStored = true;
        failing = false;
      } catch (ExecutionException | RuntimeException e) {
        if (!failing) {
          LOG.warn("The activity of counters cannot be stored for now: {}", e.toString());
        }
        failing = true;
      } catch (InterruptedException closed) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void close() throws InterruptedException {
      writing.cancel(true);
      thread.execute(
          () -> {
            if (session != null) {
              session.close();
            }
          });
      thread.shutdown();
      if (!thread.awaitTermination(1, TimeUnit.SECONDS)) {
        LOG.debug("The activity's connection to the store is still closing");
      }
    }
  }
}
