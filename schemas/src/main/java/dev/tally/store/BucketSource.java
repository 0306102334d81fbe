package dev.tally.store;

import dev.tally.store.ManyKeysRead.KeyBucket;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The store, as readers see it. Each call is made at a quorum and does not block. If the store does
 * not answer in time, the future fails with a {@link StoreFailure}.
 */
public interface BucketSource {
  /** The buckets that exist among those asked for, in any order. */
  CompletableFuture<List<StoredBucket>> buckets(BucketRead read);

  /** The same buckets as one total, which costs the store less. The read has one span. */
  CompletableFuture<FoldedBuckets> folded(BucketRead slice);

  /** The buckets that exist among those asked for, in any order. */
  CompletableFuture<List<KeyBucket>> bucketsOfKeys(ManyKeysRead read);

  /** The periods in which a counter may have buckets, in order. It is written before they are. */
  CompletableFuture<List<Integer>> periods(int counterId);

  /** How many shards the key index has for each period of a counter. */
  int keyShards();

  /** Keys that may have buckets, in order. A key is listed before its buckets are written. */
  CompletableFuture<List<String>> keys(KeyRead read);

  /** A quarter hour's lines are written before its bucket, which counts them. */
  CompletableFuture<List<LedgerBlock>> lines(LedgerRead read);

  CompletableFuture<JobProgress> jobProgress();
}
