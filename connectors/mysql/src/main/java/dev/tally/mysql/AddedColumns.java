package dev.tally.mysql;

import dev.tally.settings.Settings;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Clears the way for the migration that adds columns to the counters table. */
final class AddedColumns {
  private static final int MIGRATION = 3;
  private static final List<String> NAMES = List.of("value_expression", "defaults", "each");

  private static final String COLUMNS =
      """
      SELECT LOWER(column_name), column_comment FROM information_schema.columns
      WHERE table_schema = DATABASE() AND table_name = ?""";

  private AddedColumns() {}

  /**
   * A dump of the counters table alone, from before the migration, takes the columns away and
   * leaves Flyway's history. The migration is struck from the history, so that it runs again.
   */
  static void prepare(Sql sql, String history, Settings.MySql mysql) throws SQLException {
    Map<String, String> comments = comments(sql, "counters");
    for (String name : NAMES) {
      if (comments.containsKey(name) && !("tally:" + MIGRATION).equals(comments.get(name))) {
        throw new MySqlUnavailable(
            mysql,
            "has a column `%s` in counters that Tally did not add, and Tally needs that name. Rename the column, and run `tally migrate` again."
                .formatted(name));
      }
    }
    if (!comments.isEmpty()
        && Collections.disjoint(comments.keySet(), NAMES)
        && !comments(sql, history).isEmpty()) {
      sql.execute(
          "DELETE FROM " + history + " WHERE version = ?", List.of(Integer.toString(MIGRATION)));
    }
  }

  /** By column. It is empty if there is no such table. */
  private static Map<String, String> comments(Sql sql, String table) throws SQLException {
    return sql
        .query(COLUMNS, List.of(table), row -> Map.entry(row.getString(1), row.getString(2)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
