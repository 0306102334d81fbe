package dev.tally.record;

import dev.tally.counter.Catalog;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.event.OpenedEvent;
import dev.tally.event.SourceTopic;
import dev.tally.json.JsonContent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns one topic's records into increments and rejects, at one config version. No input makes it
 * throw. Not thread-safe.
 */
public final class RecordDecoder {
  private final RecordOpener opener;
  private final EventDecoder decoder;

  /** {@code source} describes an existing topic, and is null for Tally's own events. */
  public RecordDecoder(Catalog catalog, @Nullable SourceTopic source) {
    opener = new RecordOpener(source);
    decoder = new EventDecoder(catalog, source);
  }

  /** What became of each event of the record, in their order. {@code now} is in Unix seconds. */
  public List<DecodedEvent> decode(EventRecord record, long now) {
    long millis = record.timestampMillis();
    String only = record.onlyCounter();
    JsonContent bare = opener.bareEvent(record);
    DecodedEvent decoded = bare == null ? null : decoder.tryWithoutJson(bare, millis, only, now);
    if (decoded != null) {
      return List.of(decoded);
    }
    List<OpenedEvent> events;
    try {
      events = opener.open(record);
    } catch (UnreadableRecord unreadable) {
      return List.of(DecodedEvent.rejected(unreadable.reject(), null));
    }
    return events.size() == 1
        ? List.of(decoder.decode(events.get(0), millis, only, now))
        : events.stream().map(event -> decoder.decode(event, millis, only, now)).toList();
  }

  /** Null unless the record's value is binary, and can be read. */
  public byte @Nullable [] asJson(EventRecord record) {
    try {
      return record.schema() == null ? null : opener.json(record);
    } catch (UnreadableRecord unreadable) {
      return null;
    }
  }
}
