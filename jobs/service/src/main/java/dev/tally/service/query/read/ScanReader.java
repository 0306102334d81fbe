package dev.tally.service.query.read;

import dev.tally.counter.Counter;
import dev.tally.counter.CounterShape;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.MemoryBudget;
import dev.tally.store.KeyRead;
import dev.tally.store.LedgerBlock;
import dev.tally.store.LedgerRead;
import dev.tally.store.ManyKeysRead;
import dev.tally.store.ManyKeysRead.KeyBucket;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One scan's view of the store, and of the memory that it may keep. Thread-safe. */
public final class ScanReader {
  /** Memory is asked for in pieces of this size. */
  private static final long GRANT_BYTES = 64 << 10;

  /** A query takes one lookup's place in the store for the buckets of so many keys. */
  private static final int KEYS_FOR_A_PLACE = 4;

  /** Or for so many rows of the index, up to a few places. */
  private static final int LISTED_FOR_A_PLACE = 16;

  private static final int MOST_INDEX_PLACES = 4;

  private final ReadPath path;
  private final Counter counter;
  private final Instant now;
  private final ClientPresence client;
  private final MemoryBudget.Lease lease;
  private long heldBytes;
  private long grantedBytes;

  ScanReader(
      ReadPath path,
      Counter counter,
      Instant now,
      ClientPresence client,
      MemoryBudget.Lease lease) {
    this.path = path;
    this.counter = counter;
    this.now = now;
    this.client = client;
    this.lease = lease;
  }

  public Counter counter() {
    return counter;
  }

  public int shards() {
    return path.keyShards();
  }

  /** The part of a range that is retained, in each of the counter's periods. They are in order. */
  public CompletableFuture<List<PeriodRange>> periods(long from, long to) {
    CounterShape shape = counter.shape();
    long start = Math.max(from, shape.retainedFrom(now.getEpochSecond()));
    return path.forScan(1, 0, client, store -> store.periods(counter.id()))
        .thenApply(all -> PeriodRange.within(shape, all, start, to));
  }

  /** Whether a range with this end is final, for what is read once this has completed. */
  public CompletableFuture<Boolean> isFinal(long to) {
    return path.finality.isFinal(counter, to);
  }

  public CompletableFuture<List<LedgerBlock>> lines(LedgerRead read) {
    return path.forScan(1, read.maxBytes(), client, store -> store.lines(read));
  }

  public CompletableFuture<List<String>> keys(KeyRead read) {
    int places = Math.min(MOST_INDEX_PLACES, read.limit() / LISTED_FOR_A_PLACE);
    return path.forScan(places, read.maxBytes(), client, store -> store.keys(read));
  }

  public CompletableFuture<List<KeyBucket>> buckets(ManyKeysRead read) {
    return path.forScan(
        read.keys().size() / KEYS_FOR_A_PLACE,
        read.maxBytes(),
        client,
        store -> store.bucketsOfKeys(read));
  }

  /** For the metrics. */
  public void countLookups(int keys) {
    path.scannedKeys.add(keys);
  }

  /** Counts more bytes as kept, or with a negative number fewer. Throws if there is no room. */
  public synchronized void hold(long bytes) {
    heldBytes += bytes;
    if (heldBytes > grantedBytes) {
      long more = heldBytes - grantedBytes + GRANT_BYTES;
      path.scans.grow(lease, more, heldBytes);
      grantedBytes += more;
    }
  }
}
