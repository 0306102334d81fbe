package dev.tally.bench.stock;

import dev.tally.bench.contender.Message;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** The two jobs that Tally is measured against. */
final class StockJob {
  private static final Duration OUT_OF_ORDER = Duration.ofMinutes(1);

  private StockJob() {}

  /** Reads and parses. The sum of one field shows the driver that it did. */
  static void defineCeiling(StreamExecutionEnvironment env, Message job) {
    env.fromSource(source(job), WatermarkStrategy.noWatermarks(), "Kafka")
        .filter(
            view -> {
              JobTotals.BYTES_SEEN.add(view.bytes);
              return false;
            })
        .sinkTo(new DiscardingSink<>());
  }

  static void defineWriter(StreamExecutionEnvironment env, Message job) {
    DataStream<View> views =
        env.fromSource(
            source(job),
            WatermarkStrategy.<View>forBoundedOutOfOrderness(OUT_OF_ORDER)
                .withTimestampAssigner((view, published) -> view.time),
            "Kafka");
    if (job.flag("ids")) {
      views =
          views
              .keyBy(view -> view.source + '\n' + view.id, Types.STRING)
              .filter(new FirstOfId(Duration.parse(job.text("dedupeWindow"))));
    }
    DataStream<Tuple2<String, Long>> shuffled =
        views
            .flatMap(
                StockJob::increments, Types.<Tuple2<String, Long>>TUPLE(Types.STRING, Types.LONG))
            .keyBy(increment -> increment.f0, Types.STRING)
            .filter(increment -> true);
    // One shuffle serves all three windows, which are chained behind it.
    KeyedStream<Tuple2<String, Long>, String> byKey =
        DataStreamUtils.reinterpretAsKeyedStream(shuffled, increment -> increment.f0, Types.STRING);
    Map<String, String> store = job.under("store.");
    roll(byKey, Duration.ofMinutes(1), new TableSink("minutely", store));
    roll(byKey, Duration.ofHours(1), new TableSink("hourly", store));
    roll(byKey, Duration.ofDays(1), new TableSink("daily", store));
  }

  private static KafkaSource<View> source(Message job) {
    KafkaSourceBuilder<View> source =
        KafkaSource.<View>builder()
            .setTopics(job.text("topic"))
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setValueOnlyDeserializer(new ViewParser())
            .setProperty("isolation.level", "read_committed")
            .setProperty("max.poll.records", "2000")
            .setProperty("fetch.max.bytes", String.valueOf(8 << 20))
            .setProperty("receive.buffer.bytes", "-1");
    job.under("kafka.").forEach(source::setProperty);
    return source.build();
  }

  private static void increments(View view, Collector<Tuple2<String, Long>> out) {
    out.collect(Tuple2.of("user:" + view.user, 1L));
    out.collect(Tuple2.of("page:" + view.page, view.bytes));
    out.collect(Tuple2.of("city:" + view.city, 1L));
  }

  @SuppressWarnings("deprecation") // The connector has only the old sink interface.
  private static void roll(
      KeyedStream<Tuple2<String, Long>, String> byKey, Duration width, TableSink table) {
    byKey
        .window(TumblingEventTimeWindows.of(width))
        .trigger(new ChangedEverySecond())
        .aggregate(
            new SumValues(),
            new AsRow(),
            Types.LONG,
            Types.LONG,
            Types.TUPLE(Types.STRING, Types.LONG, Types.LONG))
        .addSink(table);
  }

  private static final class SumValues
      implements AggregateFunction<Tuple2<String, Long>, Long, Long> {
    @Override
    public Long createAccumulator() {
      return 0L;
    }

    @Override
    public Long add(Tuple2<String, Long> increment, Long total) {
      return total + increment.f1;
    }

    @Override
    public Long getResult(Long total) {
      return total;
    }

    @Override
    public Long merge(Long a, Long b) {
      return a + b;
    }
  }

  private static final class AsRow
      extends ProcessWindowFunction<Long, Tuple3<String, Long, Long>, String, TimeWindow> {
    @Override
    public void process(
        String key,
        Context context,
        Iterable<Long> total,
        Collector<Tuple3<String, Long, Long>> out) {
      out.collect(Tuple3.of(key, context.window().getStart(), total.iterator().next()));
    }
  }
}
