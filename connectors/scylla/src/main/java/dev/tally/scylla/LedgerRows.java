package dev.tally.scylla;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import dev.tally.store.LedgerBlock;
import dev.tally.store.LedgerPage;
import dev.tally.store.LedgerRead;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The CQL of {@code lines}. Thread-safe. Only its constructor blocks. */
final class LedgerRows {
  private static final String PAGE = " WHERE counter_id = ? AND key = ? AND start = ? AND page = ?";

  private final StoreSession session;
  private final PreparedStatement update;
  private final PreparedStatement select;

  LedgerRows(StoreSession session) {
    this.session = session;
    update =
        session.prepare(
            "UPDATE $ks.lines USING TIMESTAMP ? AND TTL ? SET block = ?"
                + PAGE
                + " AND time = ? AND last = ?");
    select =
        session.prepare(
            "SELECT time, last, block FROM $ks.lines"
                + PAGE
                + " AND (time, last) >= (?, ?) AND (time, last) < (?, ?) LIMIT ?");
  }

  CompletableFuture<Void> write(
      LedgerPage page, List<LedgerBlock> blocks, long epoch, int timeToLive) {
    List<BatchableStatement<?>> updates = new ArrayList<>(blocks.size());
    for (LedgerBlock block : blocks) {
      // Naming each codec saves a lookup for each value.
      updates.add(
          update
              .boundStatementBuilder()
              .set(0, epoch, TypeCodecs.BIGINT)
              .set(1, timeToLive, TypeCodecs.INT)
              .set(2, ByteBuffer.wrap(block.bytes()), TypeCodecs.BLOB)
              .set(3, page.counterId(), TypeCodecs.INT)
              .set(4, page.key(), TypeCodecs.TEXT)
              .set(5, Instant.ofEpochSecond(page.start()), TypeCodecs.TIMESTAMP)
              .set(6, page.number(), TypeCodecs.INT)
              .set(7, Instant.ofEpochSecond(block.time()), TypeCodecs.TIMESTAMP)
              .set(8, block.last(), TypeCodecs.BIGINT)
              .build());
    }
    return session.run(
        updates.size() == 1
            ? updates.get(0)
            : BatchStatement.newInstance(BatchType.UNLOGGED, updates));
  }

  /** It is tried once, as every reader's query is. */
  CompletableFuture<List<LedgerBlock>> read(LedgerRead read) {
    LedgerPage page = read.page();
    BoundStatement query =
        select.bind(
            page.counterId(),
            page.key(),
            Instant.ofEpochSecond(page.start()),
            page.number(),
            Instant.ofEpochSecond(read.fromTime()),
            read.fromLine(),
            Instant.ofEpochSecond(read.toTime()),
            0L,
            read.limit());
    return session
        .rows(query.setIdempotent(false))
        .thenApply(rows -> rows.stream().map(LedgerRows::toBlock).toList());
  }

  private static LedgerBlock toBlock(Row row) {
    return new LedgerBlock(
        requireNonNull(row.getInstant(0)).getEpochSecond(),
        row.getLong(1),
        ByteUtils.getArray(requireNonNull(row.getByteBuffer(2))));
  }
}
