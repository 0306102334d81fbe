package dev.tally.scylla;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.tally.store.Activity;
import dev.tally.store.RunActivity;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The one row of {@code activity}. Thread-safe. Only its constructor blocks. */
public final class ActivityRow {
  private final StoreSession session;
  private final PreparedStatement insert;
  private final PreparedStatement select;

  public ActivityRow(StoreSession session) {
    this.session = session;
    insert =
        session.prepare(
            "INSERT INTO $ks.activity (job, run, since, events) VALUES ('rollup', ?, ?, ?)");
    select = session.prepare("SELECT run, since, events FROM $ks.activity WHERE job = 'rollup'");
  }

  public CompletableFuture<Void> write(RunActivity all) {
    return session.run(insert.bind(all.run(), all.since(), all.activity().toJson()));
  }

  /** Empty until a job of this release has started. */
  public CompletableFuture<Optional<RunActivity>> read() {
    return session
        .rows(select.bind())
        .thenApply(rows -> rows.stream().findFirst().map(ActivityRow::toActivity));
  }

  private static RunActivity toActivity(Row row) {
    return new RunActivity(
        requireNonNull(row.getUuid(0)),
        requireNonNull(row.getInstant(1)),
        Activity.fromJson(requireNonNull(row.getString(2))));
  }
}
