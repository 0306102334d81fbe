package dev.tally.bench.stock;

import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;

/** Passes the first event of each source and id, and drops its repeats for the dedupe window. */
final class FirstOfId extends RichFilterFunction<ParsedEvent> {
  private final Duration window;
  private transient ValueState<Boolean> seen;

  FirstOfId(Duration window) {
    this.window = window;
  }

  @Override
  public void open(OpenContext context) {
    ValueStateDescriptor<Boolean> descriptor = new ValueStateDescriptor<>("seen", Types.BOOLEAN);
    descriptor.enableTimeToLive(StateTtlConfig.newBuilder(window).build());
    seen = getRuntimeContext().getState(descriptor);
  }

  @Override
  public boolean filter(ParsedEvent event) throws IOException {
    if (seen.value() != null) {
      return false;
    }
    seen.update(true);
    return true;
  }
}
