package dev.tally.bench.stock;

import dev.tally.bench.contender.EventShape;
import dev.tally.bench.contender.Message;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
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
import org.apache.flink.streaming.api.windowing.triggers.EventTimeTrigger;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** The jobs that Tally is measured against. */
final class StockJob {
  static final Map<String, Duration> TABLES =
      Map.of(
          "minutely", Duration.ofMinutes(1),
          "hourly", Duration.ofHours(1),
          "daily", Duration.ofDays(1));

  private static final Duration OUT_OF_ORDER = Duration.ofSeconds(5);
  private static final TypeInformation<Tuple2<String, Long>> INCREMENT =
      Types.TUPLE(Types.STRING, Types.LONG);

  private StockJob() {}

  /** Reads and parses. The sum of the amounts shows the driver that it did. */
  static void defineCeiling(StreamExecutionEnvironment env, Message job) {
    env.fromSource(source(job), WatermarkStrategy.noWatermarks(), "Kafka")
        .filter(
            event -> {
              JobTotals.CENTS_SEEN.add(event.cents);
              return false;
            })
        .sinkTo(new DiscardingSink<>());
  }

  static void defineWriter(StreamExecutionEnvironment env, Message job) {
    DataStream<ParsedEvent> events =
        env.fromSource(
                source(job),
                WatermarkStrategy.<ParsedEvent>forBoundedOutOfOrderness(OUT_OF_ORDER)
                    .withTimestampAssigner((event, published) -> event.timeMillis),
                "Kafka")
            .filter(event -> event.isCounted);
    if (job.flag("ids")) {
      events =
          events
              .keyBy(event -> event.source + '\n' + event.id, Types.STRING)
              .filter(new FirstOfId(Duration.parse(job.text("dedupeWindow"))));
    }
    DataStream<Tuple2<String, Long>> increments =
        job.flag("tuned")
            ? events.transform("Pre-aggregation", INCREMENT, new PreAggregation(shape(job)))
            : events.flatMap(increments(shape(job)), INCREMENT);
    DataStream<Tuple2<String, Long>> shuffled =
        increments.keyBy(increment -> increment.f0, Types.STRING).map(same -> same, INCREMENT);
    // One shuffle serves all three windows, which are chained behind it.
    KeyedStream<Tuple2<String, Long>, String> byKey =
        DataStreamUtils.reinterpretAsKeyedStream(shuffled, increment -> increment.f0, Types.STRING);
    long periodMillis = 1000 * job.number("triggerSeconds");
    Trigger<Object, TimeWindow> trigger =
        periodMillis == 0 ? EventTimeTrigger.create() : new ChangedInPeriod(periodMillis);
    TABLES.forEach(
        (table, width) -> roll(byKey, width, trigger, new TableSink(table, job.under("store."))));
  }

  private static EventShape shape(Message job) {
    return EventShape.valueOf(job.text("shape"));
  }

  private static KafkaSource<ParsedEvent> source(Message job) {
    KafkaSourceBuilder<ParsedEvent> source =
        KafkaSource.<ParsedEvent>builder()
            .setTopics(job.text("topic"))
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setValueOnlyDeserializer(new EventParser(shape(job)))
            .setProperty("isolation.level", "read_committed")
            .setProperty("max.poll.records", "2000")
            .setProperty("fetch.max.bytes", String.valueOf(8 << 20))
            .setProperty("receive.buffer.bytes", "-1");
    job.under("kafka.").forEach(source::setProperty);
    return source.build();
  }

  private static FlatMapFunction<ParsedEvent, Tuple2<String, Long>> increments(EventShape shape) {
    return (event, out) -> {
      for (int i = 0; i < event.keyValues.length; i++) {
        EventShape.Rule rule = shape.rules.get(i);
        out.collect(
            Tuple2.of(rule.field() + ":" + event.keyValues[i], rule.isSum() ? event.cents : 1));
      }
    };
  }

  @SuppressWarnings("deprecation") // The connector has only the old sink interface.
  private static void roll(
      KeyedStream<Tuple2<String, Long>, String> byKey,
      Duration width,
      Trigger<Object, TimeWindow> trigger,
      TableSink table) {
    byKey
        .window(TumblingEventTimeWindows.of(width))
        .trigger(trigger)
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
