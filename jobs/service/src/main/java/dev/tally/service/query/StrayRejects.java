package dev.tally.service.query;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.Keys;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.event.SourceTopic;
import dev.tally.json.Json;
import dev.tally.kafka.RejectedEvent;
import dev.tally.record.CloudEventHeaders;
import dev.tally.record.EventRecord;
import dev.tally.record.RecordContent;
import dev.tally.record.RecordDecoder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Picks, of the rejects that name no counter, those that may have been meant for one: all but those
 * that were plainly meant for another. It serves one search, and is not thread-safe.
 */
final class StrayRejects {
  private static final JsonFactory JSON =
      Json.sharedParsers(EventDecoder.MAX_DEPTH, EventDecoder.MAX_BYTES);

  private final Catalog catalog;
  private final Counter counter;
  private final Function<String, @Nullable SourceTopic> sourceOfTopic;
  private final Map<String, RecordDecoder> decodersByTopic = new HashMap<>();

  /** Refuses a name that no counter has. */
  StrayRejects(
      Catalog catalog, String name, Function<String, @Nullable SourceTopic> sourceOfTopic) {
    this.catalog = catalog;
    this.counter = QueryTarget.named(catalog, name);
    this.sourceOfTopic = sourceOfTopic;
  }

  boolean mayBeMeant(RejectedEvent reject, Instant at) {
    // Only a backfill would have read an event from before the counter's time.
    if (reject.counter() != null
        || (!counter.definition().backfill() && new RejectOwners(catalog).predates(at, counter))) {
      return false;
    }
    String topic = reject.origin().substring(0, Math.max(0, reject.origin().lastIndexOf('-')));
    SourceTopic source = sourceOfTopic.apply(topic);
    String type = decodedType(reject, topic, source);
    if (type == null) {
      type = legibleType(reject, source);
    }
    String wanted = counter.definition().eventType();
    if (type != null) {
      return wanted != null && Keys.normalize(wanted).equals(Keys.normalize(type));
    }
    if (source != null) {
      // A source's events have no direct keys.
      return wanted != null;
    }
    String key = legibleMember(reject, "key");
    return key == null || mayBeItsKey(Keys.canonical(key));
  }

  /** The type as the job reads it. Without counters, each type comes back as unmatched. */
  private @Nullable String decodedType(
      RejectedEvent reject, String topic, @Nullable SourceTopic source) {
    var asJson =
        new RecordContent(reject.content().key(), reject.shown(), reject.content().headers());
    RecordDecoder decoder =
        decodersByTopic.computeIfAbsent(topic, first -> new RecordDecoder(Catalog.EMPTY, source));
    for (DecodedEvent event : decoder.decode(new EventRecord(0, 0, 0, asJson, null), 0)) {
      if (event.unmatchedType() != null) {
        return event.unmatchedType();
      }
    }
    return null;
  }

  /** The type of a record that the job could not read, if it is there to see. */
  private static @Nullable String legibleType(RejectedEvent reject, @Nullable SourceTopic source) {
    String field = source == null ? "type" : source.typeField();
    if (field == null) {
      return source == null ? null : source.type();
    }
    CloudEventHeaders headers = CloudEventHeaders.find(reject.content().headers());
    String attribute = headers == null ? null : headers.attributes().get(field);
    return attribute != null ? attribute : legibleMember(reject, field);
  }

  /** A top-level string, if it comes before the place where the JSON breaks. */
  private static @Nullable String legibleMember(RejectedEvent reject, String member) {
    byte[] start = RecordContent.start(reject.shown(), RecordContent.CUT_BYTES);
    try (JsonParser parser = JSON.createParser(new String(start, StandardCharsets.UTF_8))) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.VALUE_STRING
            && name.equals(member)
            && !parser.getText().isEmpty()) {
          return parser.getText();
        }
        parser.skipChildren();
      }
      return null;
    } catch (IOException broken) {
      return null;
    }
  }

  /** A key of no counter may be a slip for one that begins alike, or that takes only keys. */
  private boolean mayBeItsKey(String key) {
    Counter matching = catalog.byKey(key);
    if (matching != null) {
      return matching.id() == counter.id();
    }
    String first = counter.definition().template().parts().get(0).text();
    return counter.definition().eventType() == null || first.equals(Keys.split(key).get(0));
  }
}
