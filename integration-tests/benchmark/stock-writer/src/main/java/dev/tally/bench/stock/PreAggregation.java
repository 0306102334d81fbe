package dev.tally.bench.stock;

import dev.tally.bench.contender.EventShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Adds up each key's minute before the shuffle. It lets go of a minute ahead of the watermark that
 * closes it, and of everything ahead of a checkpoint's barrier, so it needs no state.
 */
final class PreAggregation extends AbstractStreamOperator<Tuple2<String, Long>>
    implements OneInputStreamOperator<ParsedEvent, Tuple2<String, Long>> {
  private static final long MINUTE_MILLIS = 60_000;
  private static final int MOST_SUMS = 200_000;

  private final EventShape shape;

  /** By the minute's start, then by counter, then by the key field's value. */
  private final Map<Long, List<Map<String, long[]>>> minutes = new HashMap<>();

  private int held;

  PreAggregation(EventShape shape) {
    this.shape = shape;
    setChainingStrategy(ChainingStrategy.ALWAYS);
  }

  @Override
  public void processElement(StreamRecord<ParsedEvent> record) {
    ParsedEvent event = record.getValue();
    List<Map<String, long[]>> counters =
        minutes.computeIfAbsent(
            event.timeMillis - event.timeMillis % MINUTE_MILLIS, start -> new ArrayList<>());
    for (int rule = 0; rule < event.keyValues.length; rule++) {
      if (rule == counters.size()) {
        counters.add(new HashMap<>());
      }
      long[] sum = counters.get(rule).get(event.keyValues[rule]);
      if (sum == null) {
        sum = new long[1];
        counters.get(rule).put(event.keyValues[rule], sum);
        held++;
      }
      sum[0] += shape.rules.get(rule).isSum() ? event.cents : 1;
    }
    if (held >= MOST_SUMS) {
      emitThrough(Long.MAX_VALUE);
    }
  }

  @Override
  public void processWatermark(Watermark watermark) throws Exception {
    emitThrough(watermark.getTimestamp());
    super.processWatermark(watermark);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    emitThrough(Long.MAX_VALUE);
  }

  private void emitThrough(long millis) {
    for (var waiting = minutes.entrySet().iterator(); waiting.hasNext(); ) {
      var minute = waiting.next();
      if (minute.getKey() + MINUTE_MILLIS - 1 <= millis) {
        emit(minute.getKey(), minute.getValue());
        waiting.remove();
      }
    }
  }

  private void emit(long startMillis, List<Map<String, long[]>> counters) {
    for (int rule = 0; rule < counters.size(); rule++) {
      String prefix = shape.rules.get(rule).field() + ":";
      counters
          .get(rule)
          .forEach(
              (value, sum) ->
                  output.collect(
                      new StreamRecord<>(Tuple2.of(prefix + value, sum[0]), startMillis)));
      held -= counters.get(rule).size();
    }
  }
}
