package dev.tally.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.event.EventDecoder;
import dev.tally.event.Reject;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;

/**
 * Finds the events that the service would refuse. Only the job's decoder refuses one. Writing an
 * event for it to parse is half of a reading's work, so an event that is far from every limit, as a
 * table's row usually is, passes without it. Not thread-safe.
 */
final class EventCheck {
  /** JSON spends up to 6 bytes on a character, and fewer than that on a member's punctuation. */
  private static final int ORDINARY_CHARS = EventDecoder.MAX_BYTES / 16;

  private static final int ORDINARY_DEPTH = 2;
  private static final String ORDINARY_FROM = "1972";

  private final EventDecoder decoder = new EventDecoder(Catalog.EMPTY, null);
  private final long nowSeconds;
  private final String nowText;

  EventCheck(Instant now) {
    nowSeconds = now.getEpochSecond();
    nowText = now.toString();
  }

  /** Takes an event from {@link EventMaker}, whose times in UTC sort as text. */
  void require(ObjectNode event, long line, EventSerializer serializer)
      throws IOException, BrokenRow {
    Reject unusable = isOrdinary(event) ? null : decoder.check(serializer.bytes(event), nowSeconds);
    if (unusable != null) {
      throw new BrokenRow(line, unusable.message() + ".");
    }
  }

  /** Whether it is small, holds only text, and has a type, and a time in the past or none. */
  boolean isOrdinary(ObjectNode event) {
    JsonNode type = event.path("type");
    JsonNode time = event.path("time");
    return type.isTextual()
        && !type.textValue().isEmpty()
        && isSimpleText(type)
        && isSimpleText(event.path("id"))
        && isSimpleText(event.path("source"))
        && (time.isMissingNode() || (time.isTextual() && isPast(time.textValue())))
        && chars(event, ORDINARY_DEPTH) < ORDINARY_CHARS;
  }

  private boolean isPast(String time) {
    return time.compareTo(ORDINARY_FROM) > 0 && time.compareTo(nowText) < 0;
  }

  /** Whether the member is absent, or text that cannot hold half of a surrogate pair. */
  private static boolean isSimpleText(JsonNode member) {
    return member.isTextual()
        ? hasNoSurrogate(member.textValue())
        : member.isMissingNode() || member.isNull();
  }

  private static boolean hasNoSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  /** The length of all names and texts, or at least the limit if it holds anything else. */
  private static long chars(JsonNode value, int depthLeft) {
    if (value.isTextual() || value.isNull()) {
      return value.asText().length();
    }
    if (!value.isObject() || depthLeft == 0) {
      return ORDINARY_CHARS;
    }
    long chars = 0;
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      if (!hasNoSurrogate(member.getKey())) {
        return ORDINARY_CHARS;
      }
      chars += 1 + member.getKey().length() + chars(member.getValue(), depthLeft - 1);
    }
    return chars;
  }
}
