package dev.tally.service.ingest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tally.event.EventDecoder;
import dev.tally.event.RejectCode;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import dev.tally.json.Utf8;
import dev.tally.service.http.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Cuts a request's body into events, each with the bytes that it came in. */
final class EventBody {
  static final int MAX_BYTES = 8 << 20;
  static final int MAX_EVENTS = 100_000;

  /** The decoder judges each event's depth. This only bounds the cost of finding its end. */
  private static final int MAX_DEPTH = 100;

  static final JsonFactory JSON = Json.utf8Parsers(MAX_DEPTH, EventDecoder.MAX_BYTES);

  private EventBody() {}

  /** The body without gzip, which its first bytes give away, and without a byte order mark. */
  static byte[] unpack(byte[] body) {
    boolean gzip = body.length >= 2 && body[0] == 0x1f && body[1] == (byte) 0x8b;
    byte[] plain = gzip ? inflate(body) : body;
    int start = Utf8.start(plain);
    return start == 0 ? plain : Arrays.copyOfRange(plain, start, plain.length);
  }

  /** Takes objects and arrays of objects in any sequence, so the content type need not be right. */
  static List<byte[]> split(byte[] body) {
    List<byte[]> events = new ArrayList<>();
    // A copy, so that one request's member names do not stay in a table that all share.
    try (JsonParser parser = JSON.copy().createParser(body)) {
      if (parser.nextToken() == null) {
        throw new InvalidInput(
            "body", "is empty. Send an event, an array of them, or one on each line");
      }
      do {
        if (parser.isExpectedStartArrayToken()) {
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            cut(parser, body, events);
          }
        } else {
          cut(parser, body, events);
        }
      } while (parser.nextToken() != null);
      return events;
    } catch (StreamConstraintsException e) {
      throw refusal(
          events.size(), RejectCode.TOO_LARGE, "The event is over 1 MiB, or nested over 64 deep");
    } catch (IOException e) {
      String cause = e instanceof JsonProcessingException fault ? Json.placeAndFault(fault) : "";
      throw refusal(
          events.size(), RejectCode.MALFORMED_EVENT, "The event is not valid UTF-8 JSON" + cause);
    }
  }

  /** Refuses a whole request for its event at this index. Users count events from 1. */
  static Problem refusal(int index, RejectCode code, String message) {
    return new Problem(
        code == RejectCode.TOO_LARGE ? Problem.Code.TOO_LARGE : Problem.Code.INVALID_REQUEST,
        "event %s: %s: %s. No event of this request was taken."
            .formatted(index + 1, code.label(), message));
  }

  private static void cut(JsonParser parser, byte[] body, List<byte[]> events) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      throw refusal(events.size(), RejectCode.MALFORMED_EVENT, "The event is not a JSON object");
    }
    if (events.size() == MAX_EVENTS) {
      throw new Problem(Problem.Code.TOO_LARGE, "body: has over " + MAX_EVENTS + " events");
    }
    int start = (int) parser.currentTokenLocation().getByteOffset();
    parser.skipChildren();
    events.add(Arrays.copyOfRange(body, start, (int) parser.currentLocation().getByteOffset()));
  }

  private static byte[] inflate(byte[] body) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
      byte[] plain = in.readNBytes(MAX_BYTES + 1);
      if (plain.length > MAX_BYTES) {
        throw new Problem(
            Problem.Code.TOO_LARGE,
            "body: is over the limit of " + MAX_BYTES + " bytes once unpacked");
      }
      return plain;
    } catch (IOException e) {
      throw new InvalidInput("body", "starts as gzip, but is damaged or cut short");
    }
  }
}
