package dev.tally.scylla;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.TupleValue;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.TupleType;
import dev.tally.model.Aggregation;
import dev.tally.model.RangePlan.Span;
import dev.tally.store.BucketRead;
import dev.tally.store.KeyRead;
import dev.tally.store.StoredBucket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The readers' CQL. Thread-safe. Only its constructor blocks. */
final class BucketQueries {
  private static final String SELECT =
      "SELECT "
          + BucketRows.COLUMNS
          + " FROM $ks.buckets WHERE counter_id = ? AND key = ? AND period = ?";

  private final StoreSession session;
  private final PreparedStatement selectStretch;
  private final PreparedStatement selectListed;
  private final PreparedStatement selectPeriods;
  private final PreparedStatement selectKeys;
  private final TupleType bucketName;

  BucketQueries(StoreSession session, boolean bypassCache) {
    this.session = session;
    String options = bypassCache ? " BYPASS CACHE" : "";
    selectStretch =
        session.prepare(SELECT + " AND grain IN ? AND start >= ? AND start < ?" + options);
    selectListed = session.prepare(SELECT + " AND (grain, start) IN ?" + options);
    selectPeriods = session.prepare("SELECT period FROM $ks.counter_periods WHERE counter_id = ?");
    selectKeys =
        session.prepare(
            "SELECT key FROM $ks.counter_keys WHERE counter_id = ? AND period = ? AND shard = ?"
                + " AND key >= ? AND key < ? LIMIT ?");
    DataType names = selectListed.getVariableDefinitions().get(3).getType();
    bucketName = (TupleType) ((ListType) names).getElementType();
  }

  CompletableFuture<List<StoredBucket>> buckets(BucketRead read) {
    Aggregation aggregation = read.counter().aggregation();
    return once(read.isOneStretch() ? stretch(read) : listed(read))
        .thenApply(
            rows -> {
              List<StoredBucket> buckets = new ArrayList<>(rows.size());
              for (Row row : rows) {
                buckets.add(
                    new StoredBucket(BucketRows.bucket(row), BucketRows.total(row, aggregation)));
              }
              return buckets;
            });
  }

  CompletableFuture<List<Integer>> periods(int counterId) {
    return once(selectPeriods.bind(counterId))
        .thenApply(rows -> rows.stream().map(row -> row.getInt(0)).toList());
  }

  CompletableFuture<List<String>> keys(KeyRead read) {
    return once(selectKeys.bind(
            read.counterId(), read.period(), read.shard(), read.from(), read.to(), read.limit()))
        .thenApply(rows -> rows.stream().map(row -> requireNonNull(row.getString(0))).toList());
  }

  private BoundStatement stretch(BucketRead read) {
    Span first = read.spans().get(0);
    return selectStretch.bind(
        read.counter().id(),
        read.key(),
        read.period(),
        read.spans().stream().map(span -> span.grain().label()).toList(),
        Instant.ofEpochSecond(first.from()),
        Instant.ofEpochSecond(first.to()));
  }

  private BoundStatement listed(BucketRead read) {
    List<TupleValue> names = new ArrayList<>();
    for (Span span : read.spans()) {
      for (long start = span.from(); start < span.to(); start += span.grain().seconds()) {
        names.add(bucketName.newValue(span.grain().label(), Instant.ofEpochSecond(start)));
      }
    }
    return selectListed.bind(read.counter().id(), read.key(), read.period(), names);
  }

  /** The driver would try an idempotent query on every node in turn, outside any retry budget. */
  private CompletableFuture<List<Row>> once(BoundStatement query) {
    return session.rows(query.setIdempotent(false));
  }
}
