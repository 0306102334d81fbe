package dev.tally.rollup.decode;

import dev.tally.event.RejectCode;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/** What became of the events, for the Flink UI and its reporters. */
final class DecodeMetrics {
  /** Producers choose the types, so only so many get a label of their own. */
  private static final int MAX_TYPES = 50;

  private static final Pattern LABEL = Pattern.compile("[\\w.-]{1,100}");

  final Counter events;
  final Counter increments;

  private final MetricGroup group;
  private final Map<RejectCode, Counter> rejected = new EnumMap<>(RejectCode.class);
  private final Map<String, Counter> unmatched = new HashMap<>();
  private final Counter otherUnmatched;

  DecodeMetrics(MetricGroup group) {
    this.group = group;
    events = group.counter("events");
    increments = group.counter("increments");
    otherUnmatched = unmatchedCounter("(other)");
    for (RejectCode code : RejectCode.values()) {
      rejected(code);
    }
  }

  Counter rejected(RejectCode code) {
    return rejected.computeIfAbsent(
        code, c -> group.addGroup("code", c.label()).counter("rejected"));
  }

  Counter unmatched(String type) {
    if (unmatched.size() < MAX_TYPES
        && !unmatched.containsKey(type)
        && LABEL.matcher(type).matches()) {
      unmatched.put(type, unmatchedCounter(type));
    }
    return unmatched.getOrDefault(type, otherUnmatched);
  }

  private Counter unmatchedCounter(String type) {
    return group.addGroup("type", type).counter("unmatched");
  }
}
