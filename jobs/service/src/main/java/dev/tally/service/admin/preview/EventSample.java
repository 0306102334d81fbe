package dev.tally.service.admin.preview;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.Catalog;
import dev.tally.event.EventDecoder;
import dev.tally.event.OpenedEvent;
import dev.tally.event.RejectCode;
import dev.tally.json.InvalidInput;
import dev.tally.kafka.RecentEvents.RecentEvent;
import dev.tally.kafka.Topics;
import dev.tally.record.EventRecord;
import dev.tally.record.RecordContent;
import dev.tally.record.RecordOpener;
import dev.tally.record.RecordSchema;
import dev.tally.record.SchemaFinder;
import dev.tally.record.UnreadableRecord;
import dev.tally.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Recent events, oldest first, each with the type that the job would see in it.
 *
 * @param unreadable for each source that has any, why its newest record that gave no event did not
 */
record EventSample(List<Item> items, Map<Settings.Source, String> unreadable) {
  private static final int SHOWN_BYTES = 2 << 10;

  /** Small records can be large as JSON. The newest are kept. */
  private static final long MAX_OPENED_BYTES = 16 << 20;

  /** A record that is refused for its size was read up to the limit. */
  private static final int MAX_TOO_LARGE = 64;

  private static final Duration SCHEMA_PATIENCE = Duration.ofSeconds(3);

  /**
   * @param onlyCounter the name in the record's {@code tally.counter} header
   * @param source describes the event's topic, and is null for Tally's own
   * @param type null for a direct key, and for what is no event
   */
  record Item(
      OpenedEvent event,
      long timestampMillis,
      @Nullable String onlyCounter,
      String origin,
      Settings.@Nullable Source source,
      @Nullable String type) {
    /** Enough of the event to recognise it by. */
    String text() {
      byte[] json = event.json();
      String start = new String(json, 0, Math.min(json.length, SHOWN_BYTES), UTF_8);
      return json.length > SHOWN_BYTES ? start + "…" : start;
    }
  }

  /** It waits a short time for schemas. */
  static EventSample of(List<RecentEvent> records, Settings settings, SchemaFinder schemas) {
    long deadline = System.nanoTime() + SCHEMA_PATIENCE.toNanos();
    Map<String, TopicReader> readers = new HashMap<>();
    Map<Settings.Source, String> unreadable = new LinkedHashMap<>();
    List<Item> items = new ArrayList<>(records.size());
    long bytes = 0;
    int tooLarge = 0;
    for (int i = records.size() - 1;
        i >= 0 && bytes < MAX_OPENED_BYTES && tooLarge < MAX_TOO_LARGE;
        i--) {
      RecentEvent record = records.get(i);
      TopicReader reader =
          readers.computeIfAbsent(
              record.topic(), topic -> new TopicReader(topic, settings, schemas));
      List<OpenedEvent> events;
      try {
        events = reader.open(record.record(), deadline);
      } catch (UnreadableRecord refused) {
        tooLarge += refused.reject().code() == RejectCode.TOO_LARGE ? 1 : 0;
        if (reader.source != null) {
          unreadable.putIfAbsent(
              reader.source, record.origin() + ": " + refused.reject().message());
        }
        continue;
      }
      for (int j = events.size() - 1; j >= 0; j--) {
        items.add(reader.item(events.get(j), record));
        bytes += events.get(j).json().length;
      }
    }
    Collections.reverse(items);
    return new EventSample(items, unreadable);
  }

  /** Of JSON texts that are not sent yet, as if they came to Tally's own topic at that time. */
  static EventSample supplied(
      JsonNode texts, Instant now, Settings settings, SchemaFinder schemas) {
    if (!texts.isArray() || !texts.valueStream().allMatch(JsonNode::isTextual)) {
      throw new InvalidInput("events", "must be a list of strings, each an event's JSON");
    }
    String topic = Topics.events(settings.kafka());
    List<RecentEvent> records = new ArrayList<>();
    for (JsonNode text : texts) {
      RecordContent content = RecordContent.of(text.asText().getBytes(UTF_8));
      EventRecord record = new EventRecord(records.size(), 0, now.toEpochMilli(), content, null);
      records.add(new RecentEvent(topic, "event " + (records.size() + 1), record));
    }
    return of(records, settings, schemas);
  }

  private static final class TopicReader {
    final Settings.@Nullable Source source;
    private final SchemaFinder schemas;
    private final SchemaFinder.Lookup lookup;
    private final RecordOpener opener;
    private final EventDecoder decoder;

    TopicReader(String topic, Settings settings, SchemaFinder schemas) {
      this.schemas = schemas;
      source = settings.sourceOf(topic);
      lookup = schemas.lookup(topic);
      opener = new RecordOpener(source);
      decoder = new EventDecoder(Catalog.EMPTY, source);
    }

    List<OpenedEvent> open(EventRecord record, long deadline) throws UnreadableRecord {
      CompletableFuture<RecordSchema> schema = lookup.schemaOf(record);
      return opener.open(schema == null ? record : record.readBy(await(schema, deadline)));
    }

    private RecordSchema await(CompletableFuture<RecordSchema> schema, long deadline) {
      try {
        return schema.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CompletionException(e);
      } catch (ExecutionException | TimeoutException late) {
        return RecordSchema.refusing(
            "its schema has not come. "
                + Objects.requireNonNullElse(schemas.trouble(), "The registry is slow."));
      }
    }

    Item item(OpenedEvent event, RecentEvent from) {
      // With no counters, every type is unmatched.
      String type = decoder.decode(event, 0, null, 0).unmatchedType();
      return new Item(
          event,
          from.record().timestampMillis(),
          from.record().onlyCounter(),
          from.origin(),
          source,
          type);
    }
  }
}
