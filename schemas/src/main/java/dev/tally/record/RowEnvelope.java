package dev.tally.record;

import static dev.tally.record.UnreadableRecord.malformed;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tally.event.EventDecoder;
import dev.tally.event.OpenedEvent;
import dev.tally.event.OpenedEvent.Form;
import dev.tally.event.RejectCode;
import dev.tally.event.RowContext;
import dev.tally.event.SourceTopic;
import dev.tally.json.Json;
import dev.tally.json.RenewedParsers;
import dev.tally.json.Utf8;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a source's rows out of what Kafka Connect or Debezium put around them. Not thread-safe. */
final class RowEnvelope {

  private static final Set<String> MEMBERS = Set.of("schema", "payload", "op", "before", "after");

  /** How every record of {@code JsonConverter}'s begins. */
  private static final byte[] SCHEMA_FIRST = "{\"schema\":".getBytes(UTF_8);

  /** A tombstone, as some tools copy it. */
  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final ConnectSchemas schemas = new ConnectSchemas();
  private final JsonOutput output = new JsonOutput();

  /** Null for Connect's envelope alone. */
  private final @Nullable RowChanges changes;

  private final RenewedParsers parsers =
      new RenewedParsers(EventDecoder.MAX_DEPTH, EventDecoder.MAX_BYTES);

  RowEnvelope(SourceTopic source) {
    changes = source.envelope() == SourceTopic.Wrapping.DEBEZIUM ? new RowChanges(source) : null;
  }

  /** The record's events, in order. A tombstone has none, and an update may have two. */
  List<OpenedEvent> open(byte[] record) throws UnreadableRecord {
    admit(record);
    try {
      return unwrap(record);
    } catch (StreamConstraintsException e) {
      throw new UnreadableRecord(
          RejectCode.TOO_LARGE, "The record is nested over " + EventDecoder.MAX_DEPTH + " deep");
    } catch (JsonProcessingException e) {
      throw malformed("The record is not valid JSON: " + Json.fault(e));
    } catch (IOException e) {
      throw malformed("The record cannot be read: " + e.getMessage());
    }
  }

  private void admit(byte[] record) throws UnreadableRecord {
    if (record.length > EventDecoder.MAX_BYTES) {
      throw new UnreadableRecord(
          RejectCode.TOO_LARGE, "The record is over 1 MiB with its envelope");
    }
    if (!Utf8.isAscii(record) && Utf8.text(record) == null) {
      throw malformed("The record is not valid UTF-8");
    }
    parsers.begin(record);
  }

  private List<OpenedEvent> unwrap(byte[] record) throws IOException, UnreadableRecord {
    int first = SCHEMA_FIRST.length;
    ConnectSchemas.Known known =
        record.length > first && Arrays.equals(record, 0, first, SCHEMA_FIRST, 0, first)
            ? schemas.at(record, first)
            : null;
    JsonSlice payload = known == null ? null : payloadAfter(record, first + known.text().length);
    return known == null || payload == null ? parseAll(record) : events(payload, known.schema());
  }

  /** Null unless the rest of the record is as {@code JsonConverter} writes it. */
  private @Nullable JsonSlice payloadAfter(byte[] record, int comma) throws IOException {
    if (comma == record.length || record[comma] != ',') {
      return null;
    }
    byte[] rest = Arrays.copyOfRange(record, comma, record.length);
    rest[0] = '{';
    Map<String, JsonSlice> members = JsonSlice.whole(rest, 0).members(MEMBERS, parsers.current());
    return members.size() == 1 ? members.get("payload") : null;
  }

  private List<OpenedEvent> parseAll(byte[] record) throws IOException, UnreadableRecord {
    int start = Utf8.start(record);
    if (Arrays.equals(record, start, record.length, NULL, 0, NULL.length)) {
      return List.of();
    }
    Map<String, JsonSlice> members =
        JsonSlice.whole(record, start).members(MEMBERS, parsers.current());
    JsonSlice payload = members.get("payload");
    JsonSlice schema = members.get("schema");
    if (changes != null && (payload == null || members.containsKey("op"))) {
      return changes.events(members, rows(null));
    }
    // A row that has no wrapper may have a column of that name, as an outbox's does.
    if (payload == null || (schema == null && changes == null)) {
      throw malformed(
          "The record lacks \"schema\" or \"payload\", which the source's envelope: connect needs."
              + " JsonConverter writes them with schemas.enable=true. For any other records, take"
              + " the envelope out of the source");
    }
    return events(
        payload,
        schema == null || JsonSlice.isAbsent(schema)
            ? null
            : schemas.of(schema, parsers.current()));
  }

  private List<OpenedEvent> events(JsonSlice payload, @Nullable ConnectSchema schema)
      throws IOException, UnreadableRecord {
    if (JsonSlice.isAbsent(payload)) {
      return List.of();
    }
    if (!JsonSlice.isObject(payload)) {
      throw malformed("The record's \"payload\" is not an object, and so not a row");
    }
    if (changes != null) {
      return changes.events(payload.members(MEMBERS, parsers.current()), rows(schema));
    }
    byte[] row = row(payload, schema == null ? ConnectSchema.PLAIN : schema);
    return List.of(new OpenedEvent(row, Form.ROW, notes(payload, schema)));
  }

  private RowChanges.Rows rows(@Nullable ConnectSchema change) {
    return (member, image, form) -> {
      ConnectSchema schema =
          change == null
              ? ConnectSchema.evidentIn(image, parsers.current())
              : change.member(member);
      return new OpenedEvent(row(image, schema), form, notes(image, change));
    };
  }

  private RowContext notes(JsonSlice row, @Nullable ConnectSchema schema) throws IOException {
    return new RowContext(null, UnavailableColumns.of(row, parsers.current()), schema == null);
  }

  private byte[] row(JsonSlice row, ConnectSchema schema) throws UnreadableRecord {
    if (ConnectSchema.isPlain(schema)) {
      return row.copy();
    }
    return output.of(
        to -> {
          try (JsonParser from = row.parser(parsers.current())) {
            from.nextToken();
            new ConnectValues(from, to).copy(schema);
          }
        });
  }
}
