package dev.tally.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.files.RowReader.FileRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file's columns and the cells of its first rows, in bounded memory. */
final class ColumnSamples {
  static final int ROWS = 5;

  private static final int MAX_COLUMNS = 200;
  private static final int SHOWN_CHARS = 200;

  /** A name cannot be cut, since options take it. A column with a longer one is left out. */
  private static final int NAME_CHARS = 500;

  /** A row's cells by their columns, cut short. An empty one is null. */
  record Cells(long line, Map<String, @Nullable String> byColumn) {}

  private final Set<String> names = new LinkedHashSet<>();
  private final List<Cells> rows = new ArrayList<>();
  private boolean more;

  ColumnSamples(List<String> header) {
    header.forEach(this::addName);
  }

  /** The members of nested objects are columns of their own, such as {@code a.b}. */
  static Cells cellsOf(FileRow row) {
    Map<String, @Nullable String> cells = new LinkedHashMap<>();
    flatten("", row.fields(), cells);
    return new Cells(row.line(), cells);
  }

  /** Null for an absent value. */
  static @Nullable String shown(JsonNode value) {
    if (RowFields.isAbsent(value)) {
      return null;
    }
    String text = value.isTextual() ? value.asText() : RowFields.spelling(value);
    return text.codePointCount(0, text.length()) <= SHOWN_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, SHOWN_CHARS)) + "…";
  }

  void add(Cells row) {
    rows.add(row);
    row.byColumn.keySet().forEach(this::addName);
  }

  boolean isFull() {
    return rows.size() == ROWS;
  }

  Set<String> names() {
    return names;
  }

  List<Cells> rows() {
    return rows;
  }

  /** Whether some columns are left out. */
  boolean hasMore() {
    return more;
  }

  private void addName(String name) {
    if (name.isEmpty() || names.contains(name)) {
      return;
    }
    if (names.size() < MAX_COLUMNS && name.length() <= NAME_CHARS) {
      names.add(name);
    } else {
      more = true;
    }
  }

  /** It takes one column too many, which shows that there are more. */
  private static void flatten(String prefix, JsonNode object, Map<String, @Nullable String> into) {
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (into.size() > MAX_COLUMNS) {
        return;
      }
      String name = prefix + member.getKey();
      JsonNode value = member.getValue();
      if (value.isObject() && !value.isEmpty() && name.length() <= NAME_CHARS) {
        flatten(name + ".", value, into);
      } else {
        into.put(name, shown(value));
      }
    }
  }
}
