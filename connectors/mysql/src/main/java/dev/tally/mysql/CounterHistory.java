package dev.tally.mysql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The SQL on the history table. A change is found by comparing each counter with its last entry, so
 * one rule covers the API and plain SQL, and services that take turns record nothing twice.
 */
record CounterHistory(Sql sql, CounterStatements table) {
  static final String API = "api";
  static final String PLAIN_SQL = "sql";

  private static final String LAST_ENTRIES =
      """
      SELECT counter_id, name, revision FROM counter_history
      JOIN (SELECT MAX(id) AS id FROM counter_history GROUP BY counter_id) newest USING (id)
      WHERE revision IS NOT NULL""";

  private static final String APPEND =
      """
      INSERT INTO counter_history SET changed_at = UTC_TIMESTAMP(6), via = ?, changed_by = ?,
        counter_id = ?, name = ?, revision = ?, definition = ?""";

  private static final String ENTRIES =
      """
      SELECT h.*, (SELECT p.definition FROM counter_history p
                   WHERE p.counter_id = h.counter_id AND p.id < h.id
                   ORDER BY p.id DESC LIMIT 1) AS earlier
      FROM counter_history h
      WHERE h.id < ?
        AND (? IS NULL OR h.counter_id IN (SELECT counter_id FROM counter_history WHERE name = ?))
        AND (? IS NULL OR h.counter_id = ?)
      ORDER BY h.id DESC LIMIT ?""";

  private record Last(int id, String name, String revision) {}

  static List<CounterChange> read(Sql sql, HistoryQuery query) throws SQLException {
    String name = query.name();
    Integer id = query.counterId();
    return sql.query(
        ENTRIES,
        Arrays.asList(query.before(), name, name, id, id, query.limit()),
        CounterHistory::change);
  }

  void record(String via, @Nullable String by) throws SQLException {
    Map<Integer, CounterRow> rows = new TreeMap<>();
    table.all().forEach(row -> rows.put(row.id(), row));
    Map<Integer, String> revisions = new TreeMap<>();
    for (Last last : sql.query(LAST_ENTRIES, List.of(), CounterHistory::last)) {
      CounterRow row = rows.get(last.id);
      // As for the config job, a new row with the same id and name is an edit.
      if (row != null && (row.isSameRowAs(last.revision) || row.name().equals(last.name))) {
        revisions.put(last.id, last.revision);
      } else {
        recordGone(via, by, last.id, last.name);
      }
    }
    for (CounterRow row : rows.values()) {
      String known = revisions.get(row.id());
      String revision = row.revision();
      if (!revision.equals(known)) {
        boolean inserted = known == null || !row.isSameRowAs(known);
        String author = inserted && via.equals(PLAIN_SQL) ? table.creator(row.id()) : by;
        sql.execute(
            APPEND,
            Arrays.asList(via, author, row.id(), row.name(), revision, row.toJson().toString()));
      }
    }
  }

  void recordGone(String via, @Nullable String by, int id, String name) throws SQLException {
    sql.execute(APPEND, Arrays.asList(via, by, id, name, null, null));
  }

  private static Last last(ResultSet row) throws SQLException {
    return new Last(row.getInt(1), row.getString(2), row.getString(3));
  }

  private static CounterChange change(ResultSet row) throws SQLException {
    return new CounterChange(
        row.getInt("id"),
        row.getObject("changed_at", LocalDateTime.class).toInstant(ZoneOffset.UTC),
        row.getString("via"),
        row.getString("changed_by"),
        row.getInt("counter_id"),
        row.getString("name"),
        json(row.getString("earlier")),
        json(row.getString("definition")));
  }

  private static @Nullable JsonNode json(@Nullable String definition) {
    return definition == null ? null : Json.read("A definition in counter_history", definition);
  }
}
