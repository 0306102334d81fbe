package dev.tally.scylla;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import dev.tally.settings.Settings;
import dev.tally.store.CounterEraser;
import dev.tally.store.KeyRead;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Erases from the leaves up: buckets, then the shard that lists them, then the period. So whatever
 * is left can still be found. It connects at its first use, and is for one thread.
 */
public final class CqlEraser implements CounterEraser, AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int PAGE = 1_000;

  /** Few, because a purge is in no hurry and shares the store with readers. */
  private static final int DELETES_AT_ONCE = 16;

  private final Settings.Store store;
  private @Nullable EraseQueries connection;

  public CqlEraser(Settings.Store store) {
    this.store = store;
  }

  @Override
  public boolean erase(int counterId, long timestamp) throws InterruptedException {
    if (connection == null) {
      connection = StoreSession.connect(store, TIMEOUT, EraseQueries::new);
    }
    try {
      return connection.erase(counterId, timestamp);
    } catch (ExecutionException e) {
      throw new IllegalStateException(String.valueOf(e.getCause()), e);
    }
  }

  @Override
  public void close() {
    if (connection != null) {
      connection.session.close();
    }
  }

  private static final class EraseQueries {
    private final StoreSession session;
    private final BucketQueries queries;
    private final PreparedStatement deleteBuckets;
    private final PreparedStatement deleteShard;
    private final PreparedStatement deletePeriod;

    EraseQueries(StoreSession session) {
      this.session = session;
      queries = new BucketQueries(session, false);
      String ofPeriod = " USING TIMESTAMP ? WHERE counter_id = ? AND period = ?";
      deleteBuckets = session.prepare("DELETE FROM $ks.buckets" + ofPeriod + " AND key = ?");
      deleteShard = session.prepare("DELETE FROM $ks.counter_keys" + ofPeriod + " AND shard = ?");
      deletePeriod = session.prepare("DELETE FROM $ks.counter_periods" + ofPeriod);
    }

    boolean erase(int id, long timestamp) throws ExecutionException, InterruptedException {
      List<Integer> periods = queries.periods(id).get();
      for (int period : periods) {
        // Instances that start at different shards share the work.
        int first = ThreadLocalRandom.current().nextInt(KeyShards.COUNT);
        for (int i = 0; i < KeyShards.COUNT; i++) {
          eraseShard(
              KeyRead.of(id, period, List.of((first + i) % KeyShards.COUNT), "", PAGE), timestamp);
        }
        session.run(deletePeriod.bind(timestamp, id, period)).get();
      }
      return !periods.isEmpty();
    }

    private void eraseShard(KeyRead shard, long timestamp)
        throws ExecutionException, InterruptedException {
      List<String> keys = queries.keys(shard).get();
      if (keys.isEmpty()) {
        return;
      }
      Queue<CompletableFuture<Void>> underWay = new ArrayDeque<>();
      while (!keys.isEmpty()) {
        for (String key : keys) {
          if (underWay.size() == DELETES_AT_ONCE) {
            underWay.remove().get();
          }
          underWay.add(
              session.run(deleteBuckets.bind(timestamp, shard.counterId(), shard.period(), key)));
        }
        keys = keys.size() < PAGE ? List.of() : queries.keys(shard.after(keys.get(PAGE - 1))).get();
      }
      for (CompletableFuture<Void> delete : underWay) {
        delete.get();
      }
      session
          .run(
              deleteShard.bind(timestamp, shard.counterId(), shard.period(), shard.shards().get(0)))
          .get();
    }
  }
}
