package dev.tally.kafka;

import dev.tally.store.SourcePartition;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A record of a counted topic. {@code onlyCounter} is its {@code tally.counter} header. */
@SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
public record EventRecord(
    long offset, long timestampMillis, byte[] value, @Nullable String onlyCounter) {

  static EventRecord of(ConsumerRecord<byte[], byte[]> record) {
    String counter = RejectedEvent.header(record, RejectedEvent.COUNTER_HEADER);
    return new EventRecord(record.offset(), record.timestamp(), record.value(), counter);
  }

  public String origin(SourcePartition partition) {
    return partition + "@" + offset;
  }
}
