package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Weigher;
import dev.tally.service.http.Problem;
import dev.tally.service.query.read.SharedLoads.Loaded;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shared loads whose results are kept, up to a total weight. Each caller says how old a result may
 * be, so a change of {@code cacheMillis} applies at once. Age counts from the start of the load. A
 * result that is asked for near the end of its life is loaded again in the background, so hot keys
 * never wait. Each has its own moment for that, so results loaded together drift apart.
 */
final class RecentLoads<K, V> {
  /** The largest {@code cacheMillis}. Nobody accepts anything older. */
  private static final Duration USELESS_AFTER = Duration.ofMinutes(1);

  private static final double EARLIEST_RENEWAL = 0.7;
  private static final double LATEST_RENEWAL = 0.9;

  /** {@code renewal} is the share of the allowed age after which it is loaded again. */
  private record Kept<V>(Loaded<V> loaded, double renewal, AtomicBoolean renewed) {}

  final LongAdder hits = new LongAdder();
  final LongAdder misses = new LongAdder();

  private final Cache<K, Kept<V>> kept;
  private final BooleanSupplier mayRenew;
  private final SharedLoads<K, V> loads;

  RecentLoads(
      LongSupplier nanos,
      SharedLoads.Loader<K, V> loader,
      BooleanSupplier mayRenew,
      long maxWeight,
      Weigher<K, V> weigher) {
    this.mayRenew = mayRenew;
    kept =
        Caffeine.newBuilder()
            .ticker(nanos::getAsLong)
            // Evicting on the caller's thread keeps the cap when every core is busy.
            .executor(Runnable::run)
            .expireAfterWrite(USELESS_AFTER)
            .maximumWeight(maxWeight)
            .weigher((K key, Kept<V> one) -> weigher.weigh(key, one.loaded.value()))
            .build();
    loads = new SharedLoads<>(nanos, loader, this::keep);
  }

  /** A value younger than {@code maxAge} nanoseconds. The refusal is asked only if none is kept. */
  CompletableFuture<V> get(K key, long now, long maxAge, Function<K, @Nullable Problem> refusal) {
    V found = ifKept(key, now, maxAge);
    return found != null ? completedFuture(found) : load(key, now, maxAge, refusal.apply(key));
  }

  /** The first half of {@link #get}, which costs no future. */
  @Nullable V ifKept(K key, long now, long maxAge) {
    Kept<V> found = kept.getIfPresent(key);
    long age = found == null ? Long.MAX_VALUE : now - found.loaded.began();
    if (found == null || age >= maxAge) {
      return null;
    }
    hits.increment();
    if (age > maxAge * found.renewal
        && !found.renewed.get()
        && mayRenew.getAsBoolean()
        && !found.renewed.getAndSet(true)) {
      // If it fails, the next miss tries again and reports it.
      var unused = loads.load(key, found.loaded.began());
    }
    return found.loaded.value();
  }

  /** The second half, for a value that is not kept. */
  CompletableFuture<V> load(K key, long now, long maxAge, @Nullable Problem refusal) {
    misses.increment();
    return refusal != null
        ? failedFuture(refusal)
        : loads.load(key, now - maxAge).thenApply(Loaded::value);
  }

  private void keep(K key, Loaded<V> loaded) {
    double renewal = ThreadLocalRandom.current().nextDouble(EARLIEST_RENEWAL, LATEST_RENEWAL);
    kept.put(key, new Kept<>(loaded, renewal, new AtomicBoolean()));
  }

  long weight() {
    return kept.policy().eviction().orElseThrow().weightedSize().orElseThrow();
  }
}
