package dev.tally.scylla;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.tally.store.InputPosition;
import dev.tally.store.StoreHead;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The one row of {@code head}. Thread-safe. Only its constructor blocks. */
final class HeadRow {
  private final StoreSession session;
  private final PreparedStatement select;
  private final PreparedStatement insert;
  private final PreparedStatement update;

  HeadRow(StoreSession session) {
    this.session = session;
    select =
        session.prepare("SELECT epoch, run, position, revision FROM $ks.head WHERE job = 'rollup'");
    insert =
        session.prepare(
            "INSERT INTO $ks.head (job, epoch, run, position, revision)"
                + " VALUES ('rollup', ?, ?, ?, ?) IF NOT EXISTS");
    update =
        session.prepare(
            "UPDATE $ks.head SET epoch = ?, run = ?, position = ?, revision = ?"
                + " WHERE job = 'rollup' IF epoch = ? AND run = ? AND revision = ?");
  }

  CompletableFuture<Optional<StoreHead>> read() {
    return session
        .rows(select.bind())
        .thenApply(rows -> rows.stream().findFirst().map(HeadRow::toHead));
  }

  CompletableFuture<Boolean> create(StoreHead head) {
    return applied(
        insert.bind(head.epoch(), head.run(), head.position().toJson(), head.revision()));
  }

  CompletableFuture<Boolean> replace(StoreHead expected, StoreHead next) {
    return applied(
        update.bind(
            next.epoch(),
            next.run(),
            next.position().toJson(),
            next.revision(),
            expected.epoch(),
            expected.run(),
            expected.revision()));
  }

  private CompletableFuture<Boolean> applied(BoundStatement conditional) {
    return session.rows(conditional.setIdempotent(false)).thenApply(r -> r.get(0).getBoolean(0));
  }

  private static StoreHead toHead(Row row) {
    InputPosition position = InputPosition.fromJson(requireNonNull(row.getString(2)));
    return new StoreHead(row.getLong(0), requireNonNull(row.getUuid(1)), position, row.getLong(3));
  }
}
