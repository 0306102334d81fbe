package dev.tally.bench.stock;

import dev.tally.bench.contender.Message;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** What the running job has done. The whole cluster is in this JVM. */
final class JobTotals {
  static final LongAdder EVENTS = new LongAdder();
  static final LongAdder BYTES_SEEN = new LongAdder();
  static final LongAdder WRITES_SENT = new LongAdder();
  private static final LongAdder WRITES_STORED = new LongAdder();
  private static final AtomicLong LAST_STORED_NANOS = new AtomicLong();

  private JobTotals() {}

  static void reset() {
    List.of(EVENTS, BYTES_SEEN, WRITES_SENT, WRITES_STORED).forEach(LongAdder::reset);
    LAST_STORED_NANOS.set(System.nanoTime());
  }

  static void stored() {
    LAST_STORED_NANOS.set(System.nanoTime());
    WRITES_STORED.increment();
  }

  static Message report() {
    long stored = WRITES_STORED.sum();
    return Message.DONE
        .with("events", EVENTS)
        .with("bytesSeen", BYTES_SEEN)
        .with("storeWrites", stored)
        .with("writesUnderWay", WRITES_SENT.sum() - stored)
        .with("quietNanos", System.nanoTime() - LAST_STORED_NANOS.get());
  }
}
