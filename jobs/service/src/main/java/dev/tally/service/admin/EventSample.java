package dev.tally.service.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.counter.Catalog;
import dev.tally.event.EventDecoder;
import dev.tally.kafka.EventRecord;
import dev.tally.kafka.RecentEvents;
import dev.tally.settings.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Recent events, oldest first, each with the type that the job would see in it. */
record EventSample(List<Item> items) {
  private static final int SHOWN_BYTES = 2 << 10;

  /**
   * @param source describes the event's topic, and is null for Tally's own
   * @param type null for a direct key, and for what is no event
   */
  record Item(
      EventRecord record, String origin, Settings.@Nullable Source source, @Nullable String type) {

    /** Enough of the event to recognise it by. */
    String text() {
      byte[] event = record.value();
      String start = new String(event, 0, Math.min(event.length, SHOWN_BYTES), UTF_8);
      return event.length > SHOWN_BYTES ? start + "…" : start;
    }
  }

  static EventSample of(
      List<RecentEvents.RecentEvent> events, Collection<Settings.Source> sources) {
    Map<String, Settings.Source> byTopic = new HashMap<>();
    sources.forEach(source -> byTopic.put(source.topic(), source));
    Map<String, EventDecoder> decoders = new HashMap<>();
    List<Item> items = new ArrayList<>(events.size());
    for (RecentEvents.RecentEvent event : events) {
      Settings.Source source = byTopic.get(event.topic());
      // With no counters, every type is unmatched.
      String type =
          decoders
              .computeIfAbsent(event.topic(), topic -> new EventDecoder(Catalog.EMPTY, source))
              .decode(event.record().value(), 0, null, 0)
              .unmatchedType();
      items.add(new Item(event.record(), event.origin(), source, type));
    }
    return new EventSample(items);
  }
}
