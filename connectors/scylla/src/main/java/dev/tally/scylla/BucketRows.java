package dev.tally.scylla;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.tally.model.Aggregate;
import dev.tally.model.Aggregation;
import dev.tally.model.Bucket;
import dev.tally.model.Grain;
import java.nio.ByteBuffer;

/** Reads rows of {@code buckets} from a query whose selection starts with {@link #COLUMNS}. */
final class BucketRows {
  static final String COLUMNS = "grain, start, value, events, state";

  private BucketRows() {}

  static Bucket bucket(Row row) {
    return new Bucket(
        Grain.ofLabel(requireNonNull(row.getString(0))),
        requireNonNull(row.getInstant(1)).getEpochSecond());
  }

  static Aggregate total(Row row, Aggregation aggregation) {
    ByteBuffer blob = row.getByteBuffer(4);
    byte[] state = null;
    if (blob != null) {
      state = new byte[blob.remaining()];
      blob.get(state);
    }
    return Aggregate.ofStored(
        aggregation, requireNonNull(row.getBigDecimal(2)), row.getLong(3), state);
  }
}
