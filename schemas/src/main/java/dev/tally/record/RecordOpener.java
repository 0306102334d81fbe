package dev.tally.record;

import dev.tally.event.EventDecoder;
import dev.tally.event.OpenedEvent;
import dev.tally.event.OpenedEvent.Form;
import dev.tally.event.RejectCode;
import dev.tally.event.SourceTopic;
import dev.tally.json.JsonContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the events out of one topic's records: by their schema, out of their envelope, and joined
 * with their CloudEvents headers. Not thread-safe.
 */
public final class RecordOpener {
  private final JsonOutput output = new JsonOutput();
  private final @Nullable RowEnvelope envelope;
  private final boolean ignoresTypes;

  /** {@code source} describes an existing topic, and is null for Tally's own events. */
  public RecordOpener(@Nullable SourceTopic source) {
    ignoresTypes = source != null && source.type() != null;
    envelope = source == null || source.envelope() == null ? null : new RowEnvelope(source);
  }

  /** Usually one. A change of a row can come to none, or to two. */
  public List<OpenedEvent> open(EventRecord record) throws UnreadableRecord {
    byte[] json = json(record);
    CloudEventHeaders headers = CloudEventHeaders.find(record.content().headers());
    // The fetcher passes a null value on if it has such headers. Where they cannot say what kind of
    // event it is, it is a tombstone, and counting it would add one for each delete.
    if (headers != null
        && json.length == 0
        && (envelope != null || (ignoresTypes && record.content().key() != null))) {
      return List.of();
    }
    if (envelope != null) {
      return envelope.open(json);
    }
    return List.of(
        headers == null || headers.repeatsThoseOf(json)
            ? new OpenedEvent(json, Form.PLAIN)
            : new OpenedEvent(headers.toStructured(json, output), Form.FROM_HEADERS));
  }

  /**
   * The record's event, if that is all of its binary value and needs no opening. Otherwise null.
   */
  @Nullable JsonContent bareEvent(EventRecord record) {
    RecordSchema schema = record.schema();
    return schema == null
            || envelope != null
            || record.value().length > EventDecoder.MAX_BYTES
            || CloudEventHeaders.hasAttribute(record.content().headers())
        ? null
        : json -> schema.writeJson(record.value(), 0, json);
  }

  /** The record's value, as JSON if a schema reads it, and otherwise as it is. */
  public byte[] json(EventRecord record) throws UnreadableRecord {
    RecordSchema schema = record.schema();
    if (schema == null) {
      return record.value();
    }
    // Kafka's readers cut a value at twice this, and the start of one could pass for a whole
    // record.
    if (record.value().length > EventDecoder.MAX_BYTES) {
      throw new UnreadableRecord(RejectCode.TOO_LARGE, "The record is over 1 MiB");
    }
    return output.of(json -> schema.writeJson(record.value(), 0, json));
  }
}
