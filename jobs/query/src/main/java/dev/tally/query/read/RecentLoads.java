package dev.tally.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Weigher;
import dev.tally.http.Problem;
import dev.tally.query.read.SharedLoads.Loaded;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shared loads whose results are kept, up to a total weight. Each caller says how old a result may
 * be, so a change of {@code cacheMillis} applies at once. Age counts from the start of the load.
 */
final class RecentLoads<K, V> {
  /** The largest {@code cacheMillis}. Nobody accepts anything older. */
  private static final Duration USELESS_AFTER = Duration.ofMinutes(1);

  final LongAdder hits = new LongAdder();
  final LongAdder misses = new LongAdder();

  private final Cache<K, Loaded<V>> kept;
  private final SharedLoads<K, V> loads;

  RecentLoads(
      LongSupplier nanos, SharedLoads.Loader<K, V> loader, long maxWeight, Weigher<K, V> weigher) {
    kept =
        Caffeine.newBuilder()
            .ticker(nanos::getAsLong)
            // Evicting on the caller's thread keeps the cap when every core is busy.
            .executor(Runnable::run)
            .expireAfterWrite(USELESS_AFTER)
            .maximumWeight(maxWeight)
            .weigher((K key, Loaded<V> loaded) -> weigher.weigh(key, loaded.value()))
            .build();
    loads = new SharedLoads<>(nanos, loader, kept::put);
  }

  /** A value whose load began after {@code since}. The refusal is asked only if none is kept. */
  CompletableFuture<V> get(K key, long since, Supplier<@Nullable Problem> refusal) {
    Loaded<V> loaded = kept.getIfPresent(key);
    if (loaded != null && loaded.began() - since > 0) {
      hits.increment();
      return completedFuture(loaded.value());
    }
    misses.increment();
    Problem refused = refusal.get();
    return refused != null
        ? failedFuture(refused)
        : loads.load(key, since).thenApply(Loaded::value);
  }

  long weight() {
    return kept.policy().eviction().orElseThrow().weightedSize().orElseThrow();
  }
}
