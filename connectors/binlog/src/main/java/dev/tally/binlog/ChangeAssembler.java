package dev.tally.binlog;

import dev.tally.mysql.CounterRow;
import dev.tally.mysql.MySqlSchema;
import dev.tally.mysql.TableChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gathers Debezium's records into the whole snapshot, then whole transactions. A part of either
 * could show a counter as deleted that is not, and a delete purges buckets.
 */
final class ChangeAssembler {
  static final String NOTIFICATIONS = "notifications";

  private static final long NOT_SCANNED = -1;

  /** A migration comments each column that it adds with its number. No user's column has one. */
  private static final Pattern ADDED_BY = Pattern.compile("tally:([0-9]{1,9})");

  private final Consumer<TableChange> changes;
  private final Map<Integer, CounterRow> rows = new TreeMap<>();
  private final Set<Integer> deleted = new TreeSet<>();
  private long scanned = NOT_SCANNED;
  private boolean streaming;

  ChangeAssembler(Consumer<TableChange> changes) {
    this.changes = changes;
  }

  /** Throws when only a new snapshot can tell what the table holds. */
  void accept(SourceRecord record) {
    if (!(record.value() instanceof Struct value)) {
      return;
    }
    if (NOTIFICATIONS.equals(record.topic())) {
      snapshotProgress(value);
    } else if (has(value, "op")) {
      rowChange(value);
    } else if (streaming && has(value, "ddl")) {
      schemaChange(value);
    } else if (streaming && has(value, "status") && value.getString("status").equals("END")) {
      emit(false);
    }
  }

  private void snapshotProgress(Struct notice) {
    Map<String, String> details = notice.getMap("additional_data");
    switch (notice.getString("type")) {
      case "TABLE_SCAN_COMPLETED" -> {
        if ("SUCCEEDED".equals(details.get("status"))) {
          scanned = Long.parseLong(details.getOrDefault("total_rows_scanned", "-1"));
        }
      }
      case "COMPLETED" -> {
        // A snapshot also completes when the table is missing, or hidden from this account.
        if (scanned != rows.size()) {
          throw new IllegalStateException("The snapshot did not read the whole counters table.");
        }
        streaming = true;
        emit(true);
      }
      case "ABORTED", "SKIPPED" ->
          throw new IllegalStateException("The snapshot of the counters table did not finish.");
      default -> {}
    }
  }

  private void rowChange(Struct change) {
    switch (change.getString("op")) {
      case "t" -> {
        rows.clear();
        emit(true);
      }
      case "d" -> {
        int id = change.getStruct("before").getInt32("id");
        rows.remove(id);
        deleted.add(id);
      }
      default -> {
        Struct after = change.getStruct("after");
        CounterRow row = CounterRow.from(after::getWithoutDefault, laterColumn(after));
        deleted.remove(row.id());
        rows.put(row.id(), row);
      }
    }
  }

  /** The first column of a later migration that is not at its default. */
  private static @Nullable String laterColumn(Struct row) {
    for (Field column : row.schema().fields()) {
      Matcher addedBy = ADDED_BY.matcher(String.valueOf(column.schema().doc()));
      if (addedBy.matches()
          && Integer.parseInt(addedBy.group(1)) > MySqlSchema.VERSION
          && !Objects.deepEquals(row.get(column), column.schema().defaultValue())) {
        return column.name();
      }
    }
    return null;
  }

  /** DROP, RENAME and ALTER change rows without row events. */
  private static void schemaChange(Struct change) {
    String tables = change.getStruct("source").getString("table");
    if (tables != null
        && List.of(tables.split(",")).contains(DebeziumConfig.TABLE)
        && !change.getString("ddl").matches("(?is)\\s*truncate\\b.*")) {
      throw new IllegalStateException("The counters table was redefined, so it is read afresh.");
    }
  }

  private void emit(boolean whole) {
    if (whole || !rows.isEmpty() || !deleted.isEmpty()) {
      changes.accept(
          new TableChange(whole, new ArrayList<>(rows.values()), new ArrayList<>(deleted)));
    }
    rows.clear();
    deleted.clear();
  }

  private static boolean has(Struct value, String field) {
    return value.schema().field(field) != null;
  }
}
