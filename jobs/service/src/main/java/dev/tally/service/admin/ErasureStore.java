package dev.tally.service.admin;

import dev.tally.scylla.StoreReader;
import dev.tally.store.KeyRead;
import dev.tally.store.StoreFailure;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the routes of erasures read in the store. A call fails with a {@link StoreFailure}. */
public interface ErasureStore {
  CompletableFuture<List<Integer>> periods(int counterId);

  int keyShards();

  CompletableFuture<List<String>> keys(KeyRead read);

  /** How many keys the job has removed for an erasure. */
  CompletableFuture<Long> erasedKeys(long erasureId);

  static ErasureStore of(StoreReader store) {
    return new ErasureStore() {
      @Override
      public CompletableFuture<List<Integer>> periods(int counterId) {
        return store.periods(counterId);
      }

      @Override
      public int keyShards() {
        return store.keyShards();
      }

      @Override
      public CompletableFuture<List<String>> keys(KeyRead read) {
        return store.keys(read);
      }

      @Override
      public CompletableFuture<Long> erasedKeys(long erasureId) {
        return store.erasedKeys(erasureId);
      }
    };
  }
}
