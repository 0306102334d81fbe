package dev.tally.scylla;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Bucket;
import dev.tally.bucket.Grain;
import dev.tally.counter.Aggregation;
import java.nio.ByteBuffer;

/**
 * Reads rows of {@code buckets} from a query whose selection starts with {@link #COLUMNS}. Naming
 * each codec saves a lookup for each cell.
 */
final class BucketColumns {
  static final String TOTAL = "value, events, state";
  static final String COLUMNS = "grain, start, " + TOTAL;
  static final int COUNT = 5;

  private BucketColumns() {}

  static Bucket bucket(Row row) {
    return new Bucket(
        Grain.ofLabel(requireNonNull(row.get(0, TypeCodecs.TEXT))),
        requireNonNull(row.get(1, TypeCodecs.TIMESTAMP)).getEpochSecond());
  }

  static Aggregate total(Row row, Aggregation aggregation) {
    return totalAt(2, row, aggregation);
  }

  /** For a selection that has {@link #TOTAL} from this column on. */
  static Aggregate totalAt(int first, Row row, Aggregation aggregation) {
    ByteBuffer blob = row.get(first + 2, TypeCodecs.BLOB);
    return Aggregate.ofStored(
        aggregation,
        requireNonNull(row.get(first, TypeCodecs.DECIMAL)),
        requireNonNull(row.get(first + 1, TypeCodecs.BIGINT)),
        blob == null ? null : ByteUtils.getArray(blob));
  }
}
