package dev.tally.kafka;

import dev.tally.store.SourcePartition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The committed records of some partitions, in order. No call waits for records. */
public interface RecordFeed extends AutoCloseable {
  /**
   * Everything from {@code fromOffset} up to {@code toOffset}. The offsets also pass null records,
   * aborted ones and transaction markers, so {@code records} can be empty.
   */
  record Fetched(
      SourcePartition partition, long fromOffset, long toOffset, List<EventRecord> records) {}

  /** Adds a partition. Reading it ends with the first fetch that reaches {@code untilOffset}. */
  void read(SourcePartition partition, long fromOffset, long untilOffset);

  /** The next fetch, or null if none is waiting. A failure is thrown after the last. */
  @Nullable Fetched poll();

  /** How many records lay beyond the latest fetch, as far as the brokers have said. */
  long unread();

  @Override
  void close();
}
