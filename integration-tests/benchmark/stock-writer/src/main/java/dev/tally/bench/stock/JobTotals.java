package dev.tally.bench.stock;

import dev.tally.bench.contender.Message;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** What the running job has done. The whole cluster is in this JVM. */
final class JobTotals {
  static final LongAdder EVENTS = new LongAdder();
  static final LongAdder CENTS_SEEN = new LongAdder();
  static final LongAdder WRITES_SENT = new LongAdder();
  private static final LongAdder WRITES_STORED = new LongAdder();
  private static final AtomicLong LAST_STORED_NANOS = new AtomicLong();
  private static final Map<TableSink, Long> WATERMARKS = new ConcurrentHashMap<>();

  private JobTotals() {}

  static void reset() {
    List.of(EVENTS, CENTS_SEEN, WRITES_SENT, WRITES_STORED).forEach(LongAdder::reset);
    LAST_STORED_NANOS.set(System.nanoTime());
    WATERMARKS.clear();
  }

  /** The sink has sent the totals of every window that ends by this time. */
  static void reached(TableSink sink, long watermarkMillis) {
    WATERMARKS.put(sink, watermarkMillis);
  }

  static void stored() {
    LAST_STORED_NANOS.set(System.nanoTime());
    WRITES_STORED.increment();
  }

  static Message report(int sinks) {
    // Read before the writes, so that all which it stands for are among them.
    long watermarkMillis = WATERMARKS.size() < sinks ? 0 : Collections.min(WATERMARKS.values());
    long stored = WRITES_STORED.sum();
    return Message.DONE
        .with("events", EVENTS)
        .with("centsSeen", CENTS_SEEN)
        .with("watermarkMillis", watermarkMillis)
        .with("storeWrites", stored)
        .with("writesUnderWay", WRITES_SENT.sum() - stored)
        .with("quietNanos", System.nanoTime() - LAST_STORED_NANOS.get());
  }
}
