package dev.tally.cdc;

import dev.tally.kafka.CatalogFollower;
import dev.tally.kafka.Topics;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Carries counters and erasures from MySQL to the counters topic. It keeps no state: any failure
 * restarts all of it, from a new snapshot of the table and what the topic holds.
 */
public final class ConfigCdcJob {
  private ConfigCdcJob() {}

  public static void main(String[] args) throws Exception {
    submit(
        StreamExecutionEnvironment.getExecutionEnvironment(), SettingsLoader.fromArguments(args));
  }

  public static JobClient submit(StreamExecutionEnvironment env, Settings settings)
      throws Exception {
    env.configure(configuration());
    env.setParallelism(1).setMaxParallelism(1).setBufferTimeout(0).disableOperatorChaining();

    Settings.MySql mysql = settings.mysql();
    String author =
        "the database %s at %s:%s".formatted(mysql.database(), mysql.host(), mysql.port());

    env.fromSource(
            new BinlogSource(mysql), WatermarkStrategy.noWatermarks(), "MySQL counters (Debezium)")
        .uid("binlog")
        .flatMap(
            new ReconcileFunction(
                () -> CatalogFollower.readOnce(settings.kafka()), settings.store().keepDeleted()))
        .name("Validate and reconcile")
        .uid("reconcile")
        .sinkTo(new CatalogSink(settings.kafka(), author))
        .name("Kafka " + Topics.counters(settings.kafka()))
        .uid("publish");

    return env.executeAsync("Tally config CDC");
  }

  private static Configuration configuration() {
    return new Configuration()
        .set(PipelineOptions.GENERIC_TYPES, false)
        .set(PipelineOptions.AUTO_GENERATE_UIDS, false)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
        .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, Integer.MAX_VALUE)
        .set(
            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_INITIAL_BACKOFF,
            Duration.ofSeconds(1))
        .set(
            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
            Duration.ofSeconds(3));
  }
}
