package dev.tally.bench.stock;

import static java.util.Objects.requireNonNull;

import dev.tally.bench.contender.Control;
import dev.tally.bench.contender.Message;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The JVM that runs the stock writer, the tuned one or the ceiling, one job at a time. */
public final class StockWriter implements Control.Subject {
  private static final Map<String, String> TUNING =
      Map.of(
          "pipeline.object-reuse", "true",
          "pipeline.generic-types", "false",
          "pipeline.auto-watermark-interval", "50ms",
          // Its writes do not wait for a checkpoint, so it can take them seldom.
          "execution.checkpointing.interval", "10s",
          "state.backend.type", "hashmap");

  private static final Map<String, String> TUNING_FOR_IDS =
      Map.of(
          "state.backend.type", IdsOnDisk.class.getName(),
          "execution.checkpointing.incremental", "true",
          "state.backend.rocksdb.use-bloom-filter", "true",
          "state.backend.rocksdb.compression.per.level", "NO_COMPRESSION");

  private @Nullable JobClient job;
  private CompletableFuture<?> ended = new CompletableFuture<>();
  private int sinks;

  private StockWriter() {}

  public static void main(String[] args) throws IOException {
    Control.serve(new StockWriter());
  }

  @Override
  public Message start(Message command) throws Exception {
    Map<String, String> options = new HashMap<>(TUNING);
    if (command.flag("ids")) {
      options.putAll(TUNING_FOR_IDS);
    }
    options.putAll(command.under("flink."));
    var env = StreamExecutionEnvironment.createLocalEnvironment(Configuration.fromMap(options));
    if (command.flag("ceiling")) {
      StockJob.defineCeiling(env, command);
    } else {
      StockJob.defineWriter(env, command);
    }
    sinks = StockJob.TABLES.size() * env.getParallelism();
    JobTotals.reset();
    job = env.executeAsync();
    ended = job.getJobExecutionResult();
    return Message.DONE;
  }

  @Override
  public Message status(Message command) throws Exception {
    if (ended.isDone()) {
      throw new IllegalStateException("The job has ended: " + ended.get());
    }
    return JobTotals.report(sinks);
  }

  @Override
  public void stop() throws Exception {
    requireNonNull(job).cancel().get();
    ended.handle((result, cancelled) -> true).get();
  }
}
