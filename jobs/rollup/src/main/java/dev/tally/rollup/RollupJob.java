package dev.tally.rollup;

import dev.tally.commit.Partial;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import java.util.UUID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Turns events into buckets. Savepoints find their operators by UID, so the UIDs never change. */
public final class RollupJob {
  public static final String NAME = "Tally rollup";

  private RollupJob() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    define(env, SettingsLoader.fromArguments(args));
    env.executeAsync(NAME);
  }

  /** Adds one run of the job to the environment. */
  public static void define(StreamExecutionEnvironment env, Settings settings) {
    env.configure(FlinkOptions.over(env.getConfiguration(), settings.rollup()));
    Run run = new Run(UUID.randomUUID(), settings);

    SingleOutputStreamOperator<Partial> decoded =
        env.fromSource(
                new EventSource(run), WatermarkStrategy.noWatermarks(), "Kafka events", Wire.CHUNK)
            .uid("events")
            .transform("Decode and match", Wire.PARTIAL, new DecodeOperator(settings))
            .uid("decode");

    decoded
        .getSideOutput(DecodeOperator.REJECTS)
        .sinkTo(new RejectSink(settings.kafka()))
        .name("Kafka rejects")
        .uid("rejects");

    DataStream<Partial> deduped =
        decoded
            .getSideOutput(DecodeOperator.WITH_ID)
            .keyBy(Identified::identity, Types.STRING)
            .flatMap(new Dedupe(settings.rollup().dedupeWindow()), Wire.PARTIAL)
            .name("Dedupe by id")
            .uid("dedupe");

    CommitOperator.consume(
        run,
        preAggregate(decoded, "fold").union(preAggregate(deduped, "fold-deduped")),
        decoded.getSideOutput(DecodeOperator.PROGRESS));
  }

  private static DataStream<Partial> preAggregate(DataStream<Partial> partials, String uid) {
    return partials.transform("Pre-aggregate", Wire.PARTIAL, new PreAggregate()).uid(uid);
  }
}
