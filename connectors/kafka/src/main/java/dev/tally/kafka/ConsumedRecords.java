package dev.tally.kafka;

import dev.tally.record.CloudEventHeaders;
import dev.tally.record.EventRecord;
import dev.tally.record.NamedBytes;
import dev.tally.record.RecordContent;
import dev.tally.store.Landmarks;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** What Tally takes from the Kafka client's records. */
final class ConsumedRecords {
  private ConsumedRecords() {}

  /**
   * Null for a tombstone. A CloudEvent in binary mode that has no data looks like one, and is not.
   */
  static @Nullable EventRecord event(ConsumerRecord<byte[], byte[]> record) {
    RecordContent content = content(record);
    if (record.value() == null && CloudEventHeaders.find(content.headers()) == null) {
      return null;
    }
    return new EventRecord(
        record.offset(),
        record.leaderEpoch().orElse(Landmarks.NO_EPOCH),
        record.timestamp(),
        content,
        null);
  }

  static RecordContent content(ConsumerRecord<byte[], byte[]> record) {
    Header[] given = record.headers().toArray();
    List<NamedBytes> headers = given.length == 0 ? List.of() : new ArrayList<>(given.length);
    for (Header header : given) {
      headers.add(new NamedBytes(header.key(), header.value()));
    }
    return new RecordContent(
        record.key(), record.value() == null ? new byte[0] : record.value(), headers);
  }

  /** As {@code topic-partition@offset}. */
  static String origin(ConsumerRecord<?, ?> record) {
    return record.topic() + "-" + record.partition() + "@" + record.offset();
  }
}
