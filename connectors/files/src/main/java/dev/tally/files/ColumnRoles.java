package dev.tally.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.FieldPaths;
import dev.tally.json.Json;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each column of a file that was read has become: a time, an id, or counters' fields. */
final class ColumnRoles {
  private static final String DATA = "data.";
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d{1,3})?");

  private final Set<String> columns;
  private final Map<String, FieldKind> kinds;
  private final Map<String, String> byFold = new HashMap<>();
  private final List<String> timeColumns;
  private final List<String> idColumns;
  private final @Nullable String zoneColumn;

  /** By column, the fields that it stands for, and their counters. */
  private final Map<String, Map<String, Set<String>>> counted = new HashMap<>();

  ColumnRoles(
      Set<String> columns,
      ReadOptions options,
      Collection<String> timeFields,
      boolean hasIds,
      Set<String> reached) {
    this.columns = columns;
    kinds = options.fields().inEvents();
    columns.forEach(column -> byFold.putIfAbsent(FieldNames.fold(column), column));
    timeColumns = timeFields.stream().map(this::named).distinct().toList();
    FieldList id = FieldList.of(Objects.requireNonNullElse(options.idField(), "id"));
    idColumns =
        hasIds
            ? id.among(name -> columns.contains(named(name))).stream().map(this::named).toList()
            : List.of();
    zoneColumn = options.zoneField() == null ? null : named(FieldPaths.plain(options.zoneField()));
    for (ListedCounter counter : options.fields().counters()) {
      String name = counter.name();
      if (name != null && reached.contains(name)) {
        for (String field : counter.fields()) {
          counted
              .computeIfAbsent(column(field, DATA + field, field), first -> new TreeMap<>())
              .computeIfAbsent(field, first -> new TreeSet<>())
              .add(name);
        }
      }
    }
  }

  List<String> timeColumns() {
    return timeColumns;
  }

  @Nullable String zoneColumn() {
    return zoneColumn;
  }

  /** {@code sent} has some of the column's values, which decide if nothing reads it. */
  String readAs(String column, List<@Nullable String> sent) {
    if (timeColumns.contains(column)) {
      return "time";
    }
    if (idColumns.contains(column)) {
      return "id";
    }
    if (column.equals(zoneColumn)) {
      return "zone";
    }
    String field = mainField(column);
    if (field != null) {
      return kind(field).name().toLowerCase(Locale.ROOT);
    }
    List<String> filled = sent.stream().filter(Objects::nonNull).toList();
    return !filled.isEmpty() && filled.stream().allMatch(NUMBER.asMatchPredicate())
        ? "number"
        : "text";
  }

  ArrayNode fields(String column) {
    ArrayNode all = Json.MAPPER.createArrayNode();
    counted
        .getOrDefault(column, Map.of())
        .forEach(
            (field, counters) ->
                counters.forEach(all.addObject().put("field", field).putArray("counters")::add));
    return all;
  }

  /** What the column has given to the event. */
  JsonNode sent(String column, ObjectNode event) {
    if (timeColumns.contains(column)) {
      return event.path("time");
    }
    return idColumns.contains(column)
        ? event.path("id")
        : RowFields.counted(event, Objects.requireNonNullElse(mainField(column), column));
  }

  private @Nullable String mainField(String column) {
    return counted.getOrDefault(column, Map.of()).keySet().stream()
        .max(Comparator.comparing(this::kind))
        .orElse(null);
  }

  private FieldKind kind(String field) {
    return kinds.getOrDefault(field, FieldKind.TEXT);
  }

  /** The column that an option means. Unlike a counter, it looks into {@code data} last. */
  private String named(String field) {
    return column(field, field, DATA + field);
  }

  /** The field itself if no column stands for it. */
  private String column(String field, String... places) {
    for (String place : places) {
      String column = columns.contains(place) ? place : byFold.get(FieldNames.fold(place));
      if (column != null) {
        return column;
      }
    }
    return field;
  }
}
