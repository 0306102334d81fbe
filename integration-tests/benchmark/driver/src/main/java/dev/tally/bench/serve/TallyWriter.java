package dev.tally.bench.serve;

import static java.util.Objects.requireNonNull;

import dev.tally.bench.contender.Control;
import dev.tally.bench.contender.Message;
import dev.tally.rollup.RollupJob;
import dev.tally.settings.SettingsLoader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The JVM that runs Tally's rollup job, one submission at a time. */
public final class TallyWriter implements Control.Subject {
  private @Nullable JobClient job;
  private CompletableFuture<?> ended = new CompletableFuture<>();

  private TallyWriter() {}

  public static void main(String[] args) throws IOException {
    Control.serve(new TallyWriter());
  }

  @Override
  public Message start(Message command) throws Exception {
    Configuration options = Configuration.fromMap(command.under("flink."));
    options.setString("metrics.reporter.bench.factory.class", JobCounters.class.getName());
    var env = StreamExecutionEnvironment.createLocalEnvironment(options);
    RollupJob.define(env, SettingsLoader.load(Path.of(command.text("settings")), Map.of()));
    JobCounters.forget();
    job = env.executeAsync(RollupJob.NAME);
    ended = job.getJobExecutionResult();
    return Message.DONE;
  }

  @Override
  public Message status(Message command) throws Exception {
    if (ended.isDone()) {
      throw new IllegalStateException("The job has ended: " + ended.get());
    }
    return Message.DONE.withAll("", JobCounters.sums());
  }

  /** A native savepoint has RocksDB's own files, as a checkpoint does. */
  @Override
  public void save(Message command) throws Exception {
    requireNonNull(job).triggerSavepoint(command.text("folder"), SavepointFormatType.NATIVE).get();
  }

  @Override
  public void stop() throws Exception {
    requireNonNull(job).cancel().get();
    ended.handle((result, cancelled) -> true).get();
  }
}
