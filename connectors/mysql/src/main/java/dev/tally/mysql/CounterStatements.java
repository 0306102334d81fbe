package dev.tally.mysql;

import dev.tally.model.CounterDefinition;
import dev.tally.model.CounterShape;
import dev.tally.model.FilterJson;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL on the counters table. In a write, the rows read stay locked until its end. */
public final class CounterStatements {
  private static final String COLUMNS =
      """
      name = ?, template = ?, event_type = ?, aggregation = ?, value_field = ?, `filter` = ?,
      description = ?, retention_days = ?, cache_millis = ?, paused = ?, backfill = ?""";

  private final Connection connection;
  private final String locking;

  CounterStatements(Connection connection, boolean writing) {
    this.connection = connection;
    this.locking = writing ? " FOR UPDATE" : "";
  }

  /** By id. */
  public List<CounterRow> all() throws SQLException {
    return select("ORDER BY id", List.of());
  }

  public Optional<CounterRow> byId(int id) throws SQLException {
    return select("WHERE id = ?", List.of(id)).stream().findFirst();
  }

  public Optional<CounterRow> byName(String name) throws SQLException {
    // MySQL ignores trailing spaces when it compares.
    return select("WHERE name = ?", List.of(name)).stream()
        .filter(row -> row.name().equals(name))
        .findFirst();
  }

  /** The new id is above {@code lastUsedId}, even if a TRUNCATE has reset MySQL's sequence. */
  public CounterRow insert(CounterDefinition counter, int lastUsedId) throws SQLException {
    execute("INSERT INTO counters SET " + COLUMNS, values(counter));
    CounterRow row = byName(counter.name()).orElseThrow();
    if (row.id() > lastUsedId) {
      return row;
    }
    List<CounterRow> rows = all();
    int id = Math.max(lastUsedId, rows.get(rows.size() - 1).id()) + 1;
    delete(row.id());
    execute("INSERT INTO counters SET " + COLUMNS + ", id = ?", values(counter, id));
    return byId(id).orElseThrow();
  }

  public CounterRow update(int id, CounterDefinition counter) throws SQLException {
    execute("UPDATE counters SET " + COLUMNS + " WHERE id = ?", values(counter, id));
    return byId(id).orElseThrow();
  }

  public void delete(int id) throws SQLException {
    execute("DELETE FROM counters WHERE id = ?", List.of(id));
  }

  private static List<@Nullable Object> values(CounterDefinition counter, Object... more) {
    int days = counter.retentionDays();
    List<@Nullable Object> values = new ArrayList<>();
    values.add(counter.name());
    values.add(counter.template().toString());
    values.add(counter.eventType());
    values.add(counter.aggregation().label());
    values.add(counter.valueField());
    values.add(counter.filter().isEmpty() ? null : FilterJson.write(counter.filter()).toString());
    values.add(counter.description());
    values.add(days == CounterShape.FOR_EVER ? null : Integer.valueOf(days));
    values.addAll(List.of(counter.cacheMillis(), counter.paused(), counter.backfill()));
    values.addAll(Arrays.asList(more));
    return values;
  }

  private List<CounterRow> select(String clause, List<?> values) throws SQLException {
    try (PreparedStatement query = prepare("SELECT * FROM counters " + clause + locking, values);
        ResultSet result = query.executeQuery()) {
      List<CounterRow> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(CounterRow.from(result::getObject));
      }
      return rows;
    }
  }

  private void execute(String sql, List<?> values) throws SQLException {
    try (PreparedStatement statement = prepare(sql, values)) {
      statement.executeUpdate();
    }
  }

  private PreparedStatement prepare(String sql, List<?> values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
    return statement;
  }
}
