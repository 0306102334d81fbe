package dev.tally.cli.client;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lays out answers. Text from events and counters is shown, and never obeyed, by a terminal. */
final class Terminal {
  private Terminal() {}

  /** Writes what would move the cursor, recolour or reorder the line as a JSON escape. */
  static String safe(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
      if (Character.isISOControl(c) || reorders) {
        shown.append("\\u%04x".formatted((int) c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  /** One line, which parses back to the same value. */
  static String json(JsonNode value) {
    try {
      return safe(Json.MAPPER.writeValueAsString(value));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A string without its quotes, a dash for nothing, and anything else as JSON. */
  static String text(JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return "-";
    }
    return value.isTextual() ? safe(value.asText()) : json(value);
  }

  /** Unix seconds in RFC 3339, or a dash if they are unknown. */
  static String time(JsonNode seconds) {
    return seconds.asLong() == 0 ? "-" : Instant.ofEpochSecond(seconds.asLong()).toString();
  }

  /** An indented line for each field of {@code to}, with its value in {@code from} before it. */
  static List<String> edits(JsonNode from, JsonNode to) {
    return to.propertyStream()
        .map(
            field ->
                "    %s: %s -> %s"
                    .formatted(
                        safe(field.getKey()),
                        json(from.path(field.getKey())),
                        json(field.getValue())))
        .toList();
  }

  /** Aligned columns, of cells that are already safe. */
  static List<String> table(List<List<String>> rows) {
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths.merge(column, row.get(column).length(), Math::max);
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String cell = row.get(column);
        line.append(cell).append(" ".repeat(widths.getOrDefault(column, 0) - cell.length() + 2));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }
}
