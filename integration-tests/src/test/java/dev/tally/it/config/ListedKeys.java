package dev.tally.it.config;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.service.admin.ErasureStore;
import dev.tally.store.KeyRead;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The store as the routes of erasures see it: an index of one period and one shard. */
public final class ListedKeys implements ErasureStore {
  final Map<Integer, List<String>> byCounter = new ConcurrentHashMap<>();
  volatile long erased;

  @Override
  public CompletableFuture<List<Integer>> periods(int counterId) {
    return completedFuture(List.of(2025));
  }

  @Override
  public int keyShards() {
    return 1;
  }

  @Override
  public CompletableFuture<List<String>> keys(KeyRead read) {
    return completedFuture(
        byCounter.getOrDefault(read.counterId(), List.of()).stream()
            .filter(key -> key.compareTo(read.from()) >= 0 && key.compareTo(read.to()) < 0)
            .toList());
  }

  @Override
  public CompletableFuture<Long> erasedKeys(long erasureId) {
    return completedFuture(erased);
  }
}
