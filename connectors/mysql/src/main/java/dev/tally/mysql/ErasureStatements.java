package dev.tally.mysql;

import dev.tally.counter.Erasure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The SQL on the table of erasures. */
public final class ErasureStatements {
  /** When an erasure was first seen to be done, and how many keys it had removed. */
  public record Outcome(Instant doneAt, long keys) {}

  /** A row. Its outcome is null while it is running. */
  public record Request(ErasureRow row, @Nullable Outcome outcome) {}

  /** The requests that are not yet forgotten, which every reader of the topic holds in memory. */
  public record Backlog(int erasures, long bytes) {}

  private static final String NOTE_DONE =
      """
      INSERT INTO erasures SET id = ?, request = ?, done_at = ?, erased_keys = ?
      ON DUPLICATE KEY UPDATE erased_keys = IF(done_at IS NULL, ?, erased_keys), done_at = COALESCE(done_at, ?)""";

  private final Sql sql;

  ErasureStatements(Sql sql) {
    this.sql = sql;
  }

  public Optional<Request> byId(long id) throws SQLException {
    return sql
        .query(
            "SELECT request, done_at, erased_keys FROM erasures WHERE id = ?",
            List.of(id),
            row -> new Request(new ErasureRow(id, row.getString("request")), outcome(row)))
        .stream()
        .findFirst();
  }

  /** The highest id, or 0. */
  public long lastId() throws SQLException {
    return sql.query("SELECT MAX(id) FROM erasures", List.of(), row -> row.getLong(1)).get(0);
  }

  public Backlog backlog() throws SQLException {
    return sql.query(
            "SELECT COUNT(*), SUM(LENGTH(request)) FROM erasures WHERE forgotten_at IS NULL",
            List.of(),
            row -> new Backlog(row.getInt(1), row.getLong(2)))
        .get(0);
  }

  /** The outcomes of those that are not yet forgotten, by id. */
  public Map<Long, Optional<Outcome>> remembered() throws SQLException {
    Map<Long, Optional<Outcome>> outcomes = new TreeMap<>();
    sql.query(
            "SELECT id, done_at, erased_keys FROM erasures WHERE forgotten_at IS NULL",
            List.of(),
            row -> Map.entry(row.getLong("id"), Optional.ofNullable(outcome(row))))
        .forEach(found -> outcomes.put(found.getKey(), found.getValue()));
    return outcomes;
  }

  /** {@code by} is the name of the caller's token. */
  public void insert(Erasure erasure, @Nullable String by, Instant now) throws SQLException {
    sql.execute(
        "INSERT INTO erasures SET id = ?, request = ?, requested_by = ?, requested_at = ?",
        Arrays.asList(erasure.id(), erasure.toJson(), by, utc(now)));
  }

  /** Gives the outcome that stands, which is the first one noted. A row that is gone comes back. */
  public Outcome noteDone(Erasure erasure, Outcome outcome) throws SQLException {
    LocalDateTime at = utc(outcome.doneAt);
    sql.execute(
        NOTE_DONE, List.of(erasure.id(), erasure.toJson(), at, outcome.keys, outcome.keys, at));
    return byId(erasure.id()).map(Request::outcome).orElse(outcome);
  }

  /**
   * Takes the values out of the row. The config job then takes them out of the topic. False if that
   * was done before.
   */
  public boolean forget(long id, Instant now) throws SQLException {
    return sql.execute(
            "UPDATE erasures SET request = ?, forgotten_at = ? WHERE id = ? AND forgotten_at IS NULL",
            List.of(Erasure.forgotten(id).toJson(), utc(now), id))
        > 0;
  }

  private static @Nullable Outcome outcome(ResultSet row) throws SQLException {
    LocalDateTime doneAt = row.getObject("done_at", LocalDateTime.class);
    return doneAt == null
        ? null
        : new Outcome(doneAt.toInstant(ZoneOffset.UTC), row.getLong("erased_keys"));
  }

  private static LocalDateTime utc(Instant time) {
    return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
  }
}
