package dev.tally.mysql;

import dev.tally.settings.Settings;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a migration added to the counters table. A table from an earlier release's dump
 * lacks them, and may have a user's own under their names. Only their comment tells.
 */
public final class AddedColumns {
  private static final int MIGRATION = 3;
  private static final List<String> NAMES = List.of("value_expression", "defaults", "each");

  private static final String COLUMNS =
      """
      SELECT LOWER(column_name), column_comment FROM information_schema.columns
      WHERE table_schema = DATABASE() AND table_name = ?""";

  private AddedColumns() {}

  /** Whether a column of this name, with this comment or none, holds no field of a counter. */
  public static boolean isMissing(String column, @Nullable String comment) {
    return NAMES.contains(column) && !("tally:" + MIGRATION).equals(comment);
  }

  static List<String> missing(Sql sql) throws SQLException {
    Map<String, String> comments = comments(sql, "counters");
    return NAMES.stream().filter(name -> isMissing(name, comments.get(name))).toList();
  }

  /**
   * A dump of the counters table alone, from before the migration, takes the columns away and
   * leaves Flyway's history. The migration is struck from the history, so that it runs again.
   */
  static void prepare(Sql sql, String history, Settings.MySql mysql) throws SQLException {
    Map<String, String> comments = comments(sql, "counters");
    for (String name : NAMES) {
      if (comments.containsKey(name) && isMissing(name, comments.get(name))) {
        throw new MySqlUnavailable(
            mysql,
            "has a column `%s` in counters that Tally did not add, and Tally needs that name. Rename the column, or if it is Tally's own give it back COMMENT 'tally:%s'. Then run `tally migrate` again."
                .formatted(name, MIGRATION));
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
