package dev.tally.scylla;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import dev.tally.bucket.Grain;
import dev.tally.counter.CounterShape;
import dev.tally.store.CounterEraser;
import dev.tally.store.KeyDay;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Lists keys and their periods. Thread-safe. */
final class KeyIndexWriter {
  private record Period(int counterId, int period) {}

  private final StoreSession session;
  private final PreparedStatement insertKey;
  private final PreparedStatement insertPeriod;
  private final Set<Period> listedPeriods = ConcurrentHashMap.newKeySet();

  KeyIndexWriter(StoreSession session) {
    this.session = session;
    insertKey =
        session.prepare(
            "INSERT INTO $ks.counter_keys (counter_id, period, shard, key) VALUES (?, ?, ?, ?)"
                + " USING TIMESTAMP ? AND TTL ?");
    insertPeriod =
        session.prepare("INSERT INTO $ks.counter_periods (counter_id, period) VALUES (?, ?)");
  }

  /** The days are of one counter, period and shard, so their entries are one mutation. */
  CompletableFuture<Void> list(List<KeyDay> days, long epoch, long nowSecond) {
    CounterShape counter = days.get(0).counter();
    int period = counter.period(days.get(0).start());
    // An entry is stamped by its epoch, so that an erasure falls between earlier and later ones.
    // The last one's TTL then wins, so each must outlast every day that any before it could list.
    long timestamp = epoch + CounterEraser.INDEX_LEAD_MICROS;
    long newestDay =
        Grain.DAY.floor(
            Math.min(TimeUnit.MICROSECONDS.toSeconds(timestamp), counter.periodEnd(period) - 1));
    List<BatchableStatement<?>> entries = new ArrayList<>(days.size());
    for (KeyDay day : days) {
      entries.add(
          insertKey.bind(
              counter.id(),
              period,
              KeyShards.of(day.key()),
              day.key(),
              timestamp,
              counter.timeToLive(Math.max(day.start(), newestDay), nowSecond)));
    }
    return listPeriod(new Period(counter.id(), period))
        .thenCompose(
            listed -> session.run(BatchStatement.newInstance(BatchType.UNLOGGED, entries)));
  }

  private CompletableFuture<Void> listPeriod(Period period) {
    return listedPeriods.contains(period)
        ? CompletableFuture.completedFuture(null)
        : session
            .run(insertPeriod.bind(period.counterId, period.period))
            .thenRun(() -> listedPeriods.add(period));
  }
}
