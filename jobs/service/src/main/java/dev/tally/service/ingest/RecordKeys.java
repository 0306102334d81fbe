package dev.tally.service.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tally.bucket.Increment;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.FieldValue;
import dev.tally.counter.Late;
import dev.tally.event.Correction;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventIds;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Keys one request's records whose order matters by their event's id, so that those of one id share
 * a partition. Other records have no key, and fill the producer's batches one partition at a time.
 */
final class RecordKeys {
  /** Its own, so that one request's member names do not stay in a table that all share. */
  private final JsonFactory parsers = EventBody.JSON.copy();

  /** Null for no key. The event has passed the decoder's check. */
  byte @Nullable [] of(DecodedEvent decoded, byte[] event) {
    String identity = decoded.identity();
    String id;
    if (identity != null) {
      id = needsOrder(decoded) && EventIds.fitsALine(identity) ? EventIds.id(identity) : null;
    } else {
      id = decoded.increments().isEmpty() ? correctedId(event) : null;
    }
    return id == null ? null : id.getBytes(UTF_8);
  }

  private static boolean needsOrder(DecodedEvent decoded) {
    for (Increment increment : decoded.increments()) {
      CounterDefinition counter = increment.counter().definition();
      if (counter.itemized() || counter.late() == Late.CARRY) {
        return true;
      }
    }
    return decoded.correction() != null;
  }

  /** For an event that no counter here takes. The job may know a newer one, and a backfill will. */
  private @Nullable String correctedId(byte[] event) {
    boolean corrects = false;
    String id = null;
    try (JsonParser parser = parsers.createParser(event)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        if (name.equals(Correction.MEMBER)) {
          corrects = text(parser, value) != null;
        } else if (name.equals("id")) {
          id = text(parser, value);
        }
        parser.skipChildren();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return corrects && id != null && id.length() <= EventIds.MAX_ITEMIZED_CHARS ? id : null;
  }

  /** As the decoder reads it, so that 7.0 and "7" are one id. */
  private static @Nullable String text(JsonParser parser, JsonToken value) throws IOException {
    if (value.isStructStart() || value == JsonToken.VALUE_NULL || parser.getTextLength() == 0) {
      return null;
    }
    return new FieldValue(
            value.isNumeric() ? FieldValue.Kind.NUMBER : FieldValue.Kind.STRING, parser.getText())
        .keyPart();
  }
}
