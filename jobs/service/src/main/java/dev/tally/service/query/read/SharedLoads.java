package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets identical loads share one query, but never one that began too early for the caller: it could
 * miss a write that the caller has already seen. Such callers share the next query, which starts
 * when the running one ends. So a key has one query under way however hot it is. Thread-safe.
 */
public final class SharedLoads<K, V> {
  /** A value, and the monotonic time just before its query was sent. */
  public record Loaded<V>(V value, long began) {}

  public interface Loader<K, V> {
    /** Runs {@code beginning} just before it sends the query. Until then anyone may join. */
    CompletableFuture<V> load(K key, Runnable beginning);
  }

  private static final class SharedLoad<V> {
    final CompletableFuture<Loaded<V>> result = new CompletableFuture<>();
    boolean hasBegun;
    long began;
    @Nullable SharedLoad<V> next;
  }

  private final LongSupplier nanos;
  private final Loader<K, V> loader;
  private final BiConsumer<K, Loaded<V>> listener;

  /** Guards itself and the fields of its loads. */
  private final Map<K, SharedLoad<V>> underWay = new HashMap<>();

  /** The listener hears of each value before its callers do, and in order for each key. */
  public SharedLoads(LongSupplier nanos, Loader<K, V> loader, BiConsumer<K, Loaded<V>> listener) {
    this.nanos = nanos;
    this.loader = loader;
    this.listener = listener;
  }

  /** The result of a query that began after {@code since}, which is not in the future. */
  public CompletableFuture<Loaded<V>> load(K key, long since) {
    SharedLoad<V> mine = new SharedLoad<>();
    synchronized (underWay) {
      SharedLoad<V> current = underWay.putIfAbsent(key, mine);
      if (current != null) {
        if (!current.hasBegun || current.began - since > 0) {
          return current.result;
        }
        if (current.next == null) {
          current.next = mine;
        }
        return current.next.result;
      }
    }
    start(key, mine);
    return mine.result;
  }

  private void start(K key, SharedLoad<V> load) {
    var unused =
        completedFuture(key)
            .thenCompose(wanted -> loader.load(wanted, () -> begin(load)))
            .thenApply(
                value -> {
                  Loaded<V> loaded = new Loaded<>(value, load.began);
                  listener.accept(key, loaded);
                  return loaded;
                })
            .whenComplete((loaded, failure) -> finish(key, load, loaded, failure));
  }

  private void begin(SharedLoad<V> load) {
    synchronized (underWay) {
      load.hasBegun = true;
      load.began = nanos.getAsLong();
    }
  }

  private void finish(K key, SharedLoad<V> load, Loaded<V> loaded, @Nullable Throwable failure) {
    SharedLoad<V> next;
    synchronized (underWay) {
      next = underWay.compute(key, (same, ended) -> load.next);
    }
    if (next != null) {
      start(key, next);
    }
    if (failure == null) {
      load.result.complete(loaded);
    } else {
      load.result.completeExceptionally(failure);
    }
  }
}
