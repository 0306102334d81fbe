package dev.tally.bench.stock;

import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.triggers.TriggerResult;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/**
 * Fires a window at the end of each period in which it changed, and when it closes. Flink keeps one
 * timer for equal times, so this needs no state of its own.
 */
final class ChangedInPeriod extends Trigger<Object, TimeWindow> {
  private final long periodMillis;

  ChangedInPeriod(long periodMillis) {
    this.periodMillis = periodMillis;
  }

  @Override
  public TriggerResult onElement(
      Object element, long time, TimeWindow window, TriggerContext context) {
    long now = context.getCurrentProcessingTime();
    context.registerProcessingTimeTimer(now - now % periodMillis + periodMillis);
    return TriggerResult.CONTINUE;
  }

  @Override
  public TriggerResult onProcessingTime(long time, TimeWindow window, TriggerContext context) {
    return TriggerResult.FIRE;
  }

  /** The only event-time timer is the one with which Flink closes the window. */
  @Override
  public TriggerResult onEventTime(long time, TimeWindow window, TriggerContext context) {
    return TriggerResult.FIRE;
  }

  @Override
  public void clear(TimeWindow window, TriggerContext context) {}
}
