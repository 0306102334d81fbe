package dev.tally.mysql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Runs statements with bound values on one connection. */
record Sql(Connection connection) {
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  <T> List<T> query(String text, List<?> values, RowReader<T> reader) throws SQLException {
    try (PreparedStatement query = prepare(text, values);
        ResultSet result = query.executeQuery()) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    }
  }

  void execute(String text, List<?> values) throws SQLException {
    try (PreparedStatement statement = prepare(text, values)) {
      statement.executeUpdate();
    }
  }

  /** The names of a table's columns, in lower case. */
  Set<String> columns(String table) throws SQLException {
    try (PreparedStatement query = prepare("SELECT * FROM " + table + " LIMIT 0", List.of());
        ResultSet none = query.executeQuery()) {
      return columns(none);
    }
  }

  static Set<String> columns(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    Set<String> names = new HashSet<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      names.add(columns.getColumnLabel(i).toLowerCase(Locale.ROOT));
    }
    return names;
  }

  private PreparedStatement prepare(String text, List<?> values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(text);
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
    return statement;
  }
}
