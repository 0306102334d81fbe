package dev.tally.binlog;

import dev.tally.mysql.AddedColumns;
import dev.tally.mysql.CounterRow;
import dev.tally.mysql.ErasureRow;
import dev.tally.mysql.MySqlSchema;
import dev.tally.mysql.PurgeRequest;
import dev.tally.mysql.TableChange;
import java.util.ArrayList;
import java.util.Collections;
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
 * could show a counter as deleted that is not, or part a delete from its purge request.
 */
final class ChangeAssembler {
  static final String NOTIFICATIONS = "notifications";

  private static final long NOT_SCANNED = -1;

  /** A migration comments each column that it adds with its number. No user's column has one. */
  private static final Pattern ADDED_BY = Pattern.compile("tally:([0-9]{1,9})");

  private final Consumer<TableChange> changes;
  private final Map<Integer, CounterRow> rows = new TreeMap<>();
  private final Set<Integer> deleted = new TreeSet<>();
  private final List<PurgeRequest> purges = new ArrayList<>();
  private final Map<Long, ErasureRow> erasures = new TreeMap<>();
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
    } else if (has(value, "op") && tables(value).contains(DebeziumConfig.PURGES)) {
      purgeChange(value);
    } else if (has(value, "op") && tables(value).contains(ErasureRow.TABLE)) {
      erasureChange(value);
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
        String table = details.getOrDefault("scanned_collection", "");
        if ("SUCCEEDED".equals(details.get("status"))
            && table.endsWith("." + DebeziumConfig.TABLE)) {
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
        CounterRow row = CounterRow.from(column -> valueOf(after, column), laterColumn(after));
        deleted.remove(row.id());
        rows.put(row.id(), row);
      }
    }
  }

  /** A request cannot be taken back, so a row that leaves this table means nothing. */
  private void purgeChange(Struct change) {
    Struct after = change.getStruct("after");
    if (after != null) {
      purges.add(
          new PurgeRequest(
              after.getInt32("counter_id"),
              after.getInt64("counting_since"),
              after.getInt64("token")));
    }
  }

  /** Nor can an erasure. */
  private void erasureChange(Struct change) {
    Struct after = change.getStruct("after");
    Field request = after == null ? null : after.schema().field(ErasureRow.REQUEST);
    if (after != null && request != null && ErasureRow.isTallys(request.schema().doc())) {
      long id = after.getInt64("id");
      erasures.put(id, new ErasureRow(id, after.getString(ErasureRow.REQUEST)));
    }
  }

  private static @Nullable Object valueOf(Struct row, String column) {
    Field field = row.schema().field(column);
    return AddedColumns.isMissing(column, field == null ? null : field.schema().doc())
        ? null
        : row.getWithoutDefault(column);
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
    if (!Collections.disjoint(tables(change), DebeziumConfig.TABLES)
        && !change.getString("ddl").matches("(?is)\\s*truncate\\b.*")) {
      throw new IllegalStateException("A table was redefined, so the counters are read afresh.");
    }
  }

  private static List<String> tables(Struct change) {
    String tables = change.getStruct("source").getString("table");
    return tables == null ? List.of() : List.of(tables.split(","));
  }

  private void emit(boolean whole) {
    if (whole
        || !rows.isEmpty()
        || !deleted.isEmpty()
        || !purges.isEmpty()
        || !erasures.isEmpty()) {
      changes.accept(
          new TableChange(
              whole,
              new ArrayList<>(rows.values()),
              new ArrayList<>(deleted),
              new ArrayList<>(purges),
              new ArrayList<>(erasures.values())));
    }
    rows.clear();
    deleted.clear();
    purges.clear();
    erasures.clear();
  }

  private static boolean has(Struct value, String field) {
    return value.schema().field(field) != null;
  }
}
