package dev.tally.bench;

import dev.tally.bench.contender.Message;
import dev.tally.settings.Settings;
import dev.tally.stack.FolderWrites;
import dev.tally.stack.Loopback;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a writer once: starts a job, warms it up, measures it, and checks its totals. */
final class WriteRuns {
  private static final long POLL_MILLIS = 50;
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final int LEAST_EVENTS = 500;

  /** A running job that has stored all that it was sent. */
  record Warm(Contender jvm, WriteJob job, Events events, Feed feed) {
    /** Returns the {@link System#nanoTime} at which all that was sent was stored. */
    long awaitStored() throws Exception {
      long read = 0;
      long readAt = System.nanoTime();
      while (System.nanoTime() - readAt < PATIENCE.toNanos()) {
        Message status = jvm.ask("status");
        Optional<Long> stored = job.storedAt(feed.sent(), status);
        if (stored.isPresent()) {
          return stored.get();
        }
        if (status.number("events") > read) {
          read = status.number("events");
          readAt = System.nanoTime();
        }
        Thread.sleep(POLL_MILLIS);
      }
      throw new IllegalStateException(
          "%s read %d of %d events, and %d minutes later had not stored them all."
              .formatted(jvm.label, read, feed.sent(), PATIENCE.toMinutes()));
    }
  }

  /** What is measured of a warm job. It returns once the job has stored all that it was sent. */
  interface Measurement<T> {
    T of(Warm warm) throws Exception;
  }

  /** Only Tally reports its increments. */
  record Drain(int events, double seconds, long increments, long storeWrites, long heapMegabytes) {
    double rate() {
      return events / seconds;
    }
  }

  private final BenchServers rig;

  private @Nullable Tables tables;

  WriteRuns(BenchServers rig) {
    this.rig = rig;
  }

  /** Times a backlog, from the moment that it becomes visible until its totals are in the store. */
  Drain drain(WriterKind writer, Workload workload) throws Exception {
    int count = events(writer, workload);
    return run(
        writer,
        workload,
        warm -> {
          warm.feed.hold(count, warm.events::next);
          Message before = warm.jvm.ask("status");
          Meter meter =
              new Meter(
                  rig,
                  warm.jvm,
                  writer == WriterKind.TALLY_WITH_MANY_COUNTERS ? "counters" : workload.name());
          long began = System.nanoTime();
          warm.feed.release();
          double seconds = (warm.awaitStored() - began) / 1e9;
          Message after = warm.jvm.ask("status");
          Function<String, Long> made =
              name -> after.has(name) ? after.number(name) - before.number(name) : 0L;
          long heap =
              meter.end(
                  "%,.0f events/s (%,d in %.2f s, %d counters, %,d store writes%s)"
                      .formatted(
                          count / seconds,
                          count,
                          seconds,
                          writer.counters().size(),
                          made.apply("storeWrites"),
                          writer.isTally()
                              ? " and %,d reads".formatted(made.apply("storeReads"))
                              : ""));
          return new Drain(
              count, seconds, made.apply("increments"), made.apply("storeWrites"), heap);
        });
  }

  <T> T run(WriterKind writer, Workload workload, Measurement<T> measurement) throws Exception {
    Contender jvm = writer.jvm(rig);
    if (tables == null) {
      tables = new Tables(rig, !rig.options.tallyOnly);
    }
    Settings settings = rig.topics(tables.keyspace, writer.counters());
    Events events = new Events(workload);
    Path checkpoints = rig.work.resolve("checkpoints");
    T result;
    try (Feed feed = new Feed(settings);
        WriteJob job = writer.job(rig, tables, settings)) {
      // A JVM's first turn also has to compile the code. Every turn has to meet the keys.
      boolean isCold = jvm.isNewTo(workload.ids() ? "ids" : "no ids");
      feed.hold(isCold ? events(writer, workload) / 2 : LEAST_EVENTS, events::next);
      if (workload.keysRecur()) {
        List<byte[]> sweep = events.sweep();
        feed.hold(sweep.size(), sweep.iterator()::next);
      }
      feed.release();
      job.start(
          Message.named("start")
              .with("settings", rig.file(settings))
              .with("ids", workload.ids())
              .withAll("flink.", flinkOptions(checkpoints)));
      Warm warm = new Warm(jvm, job, events, feed);
      warm.awaitStored();
      result = measurement.of(warm);
      Message status = jvm.ask("status");
      jvm.ask("stop");
      job.check(events, status);
    }
    rig.deleteTopics(settings);
    FolderWrites.delete(checkpoints);
    return result;
  }

  private int events(WriterKind writer, Workload workload) {
    boolean isCut = writer == WriterKind.STOCK && !rig.options.equalEvents;
    return Math.max(
        LEAST_EVENTS, rig.options.scaled(isCut ? workload.stockEvents() : workload.events()));
  }

  /** What every job gets alike. */
  private Map<String, String> flinkOptions(Path checkpoints) {
    Map<String, String> options = new HashMap<>();
    options.put("parallelism.default", String.valueOf(rig.options.parallelism));
    options.put("taskmanager.memory.managed.size", 128 * rig.options.parallelism + "m");
    options.put("execution.checkpointing.mode", "EXACTLY_ONCE");
    options.put("execution.checkpointing.dir", checkpoints.toUri().toString());
    options.put(
        "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
    // A run with a restart in it would measure the restart.
    options.put("restart-strategy.type", "none");
    for (String listener :
        List.of(
            "rest.address", "rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")) {
      options.put(listener, Loopback.HOST);
    }
    options.putAll(rig.options.flink);
    return options;
  }
}
