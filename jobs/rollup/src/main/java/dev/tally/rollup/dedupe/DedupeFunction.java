package dev.tally.rollup.dedupe;

import dev.tally.commit.Partial;
import dev.tally.rollup.decode.IdentifiedEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.IntPrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.Collector;

/**
 * Lets each counter take an id once. The state lists the counters that have, so an event that one
 * of them rejected can be fixed and sent again without counting twice in the others.
 */
public final class DedupeFunction extends RichFlatMapFunction<IdentifiedEvent, Partial> {
  /** The name carries the format's version. */
  private static final String STATE = "taken-by-v1";

  private final Duration window;
  private transient ValueState<int[]> takenBy;
  private transient Counter duplicates;

  public DedupeFunction(Duration window) {
    this.window = window;
  }

  @Override
  public void open(OpenContext context) {
    ValueStateDescriptor<int[]> descriptor =
        new ValueStateDescriptor<>(STATE, IntPrimitiveArraySerializer.INSTANCE);
    descriptor.enableTimeToLive(StateTtlConfig.newBuilder(window).build());
    takenBy = getRuntimeContext().getState(descriptor);
    duplicates = getRuntimeContext().getMetricGroup().counter("duplicates");
  }

  @Override
  public void flatMap(IdentifiedEvent event, Collector<Partial> out) throws IOException {
    int[] stored = takenBy.value();
    int[] before = stored == null ? new int[0] : stored;
    int[] after = Arrays.copyOf(before, before.length + event.partials().size());
    int size = before.length;
    for (Partial partial : event.partials()) {
      int counter = partial.window().counter().id();
      if (ArrayUtils.contains(before, counter)) {
        duplicates.inc();
      } else {
        after[size++] = counter;
        out.collect(partial);
      }
    }
    if (size > before.length) {
      takenBy.update(Arrays.copyOf(after, size));
    }
  }
}
