package dev.tally.kafka;

import org.jspecify.annotations.Nullable;

/**
 * An event on its way to Kafka. Those with the same key share a partition, and so keep their order.
 */
@SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
public record OutgoingEvent(byte @Nullable [] key, byte[] json) {
  int bytes() {
    return json.length + (key == null ? 0 : key.length);
  }
}
