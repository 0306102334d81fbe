package dev.tally.scylla;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import dev.tally.store.KeyDay;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lists keys and their periods. Keys that arrive while their shard has a write under way share the
 * next one, so a burst of new keys costs few requests. Thread-safe.
 */
final class KeyIndexWriter {
  /** Even the longest keys then stay under the size at which Scylla warns of a batch. */
  private static final int MAX_BATCH = 64;

  /** One partition of the index. */
  record Shard(int counterId, int period, int number) {
    static Shard of(KeyDay day) {
      return new Shard(
          day.counter().id(), day.counter().period(day.start()), KeyShards.of(day.key()));
    }

    long rank() {
      return (long) counterId << 32 | ((long) period * KeyShards.COUNT + number);
    }
  }

  private record Period(int counterId, int period) {}

  private record ShardWrite(List<BatchableStatement<?>> keys, CompletableFuture<Void> done) {}

  private final StoreSession session;
  private final PreparedStatement insertKey;
  private final PreparedStatement insertPeriod;
  private final Set<Period> listedPeriods = ConcurrentHashMap.newKeySet();

  /** A shard is here while it has a write under way, with those that wait for it. */
  private final Map<Shard, Deque<ShardWrite>> waiting = new HashMap<>();

  KeyIndexWriter(StoreSession session) {
    this.session = session;
    insertKey =
        session.prepare(
            "INSERT INTO $ks.counter_keys (counter_id, period, shard, key) VALUES (?, ?, ?, ?)"
                + " USING TIMESTAMP ? AND TTL ?");
    insertPeriod =
        session.prepare("INSERT INTO $ks.counter_periods (counter_id, period) VALUES (?, ?)");
  }

  CompletableFuture<Void> list(KeyDay day, int timeToLive) {
    Shard shard = Shard.of(day);
    // Stamped with the day, so that the latest day's TTL wins whatever the order of writes.
    long stamp = TimeUnit.SECONDS.toMicros(day.start());
    var key =
        insertKey.bind(shard.counterId, shard.period, shard.number, day.key(), stamp, timeToLive);
    ShardWrite write;
    boolean wasIdle;
    synchronized (waiting) {
      wasIdle = !waiting.containsKey(shard);
      Deque<ShardWrite> queue = waiting.computeIfAbsent(shard, unused -> new ArrayDeque<>());
      if (queue.isEmpty() || queue.getLast().keys.size() == MAX_BATCH) {
        queue.add(new ShardWrite(new ArrayList<>(), new CompletableFuture<>()));
      }
      write = queue.getLast();
      write.keys.add(key);
    }
    if (wasIdle) {
      sendNext(shard);
    }
    return write.done.copy();
  }

  private void sendNext(Shard shard) {
    ShardWrite write = takeNext(shard);
    if (write == null) {
      return;
    }
    var unused =
        CompletableFuture.completedFuture(new Period(shard.counterId, shard.period))
            .thenCompose(this::listPeriod)
            .thenCompose(
                listed -> session.run(BatchStatement.newInstance(BatchType.UNLOGGED, write.keys)))
            .whenComplete(
                (written, failure) -> {
                  sendNext(shard);
                  if (failure == null) {
                    write.done.complete(null);
                  } else {
                    write.done.completeExceptionally(failure);
                  }
                });
  }

  private @Nullable ShardWrite takeNext(Shard shard) {
    synchronized (waiting) {
      ShardWrite next = Objects.requireNonNull(waiting.get(shard)).poll();
      if (next == null) {
        waiting.remove(shard);
      }
      return next;
    }
  }

  private CompletableFuture<Void> listPeriod(Period period) {
    return listedPeriods.contains(period)
        ? CompletableFuture.completedFuture(null)
        : session
            .run(insertPeriod.bind(period.counterId, period.period))
            .thenRun(() -> listedPeriods.add(period));
  }
}
