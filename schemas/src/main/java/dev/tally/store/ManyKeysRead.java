package dev.tally.store;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Bucket;
import dev.tally.bucket.RangePlan.Span;
import dev.tally.counter.CounterShape;
import java.util.List;

/**
 * One query of the store: the same buckets of several keys, in one period. The store's cost for a
 * query is then shared by all of them.
 *
 * @param spans one, or few enough to list bucket by bucket
 * @param limit the most buckets that it brings in all. An answer with that many may lack any others
 */
public record ManyKeysRead(CounterShape counter, List<String> keys, List<Span> spans, int limit) {
  public record KeyBucket(String key, Bucket bucket, Aggregate total) {}

  public ManyKeysRead {
    if (keys.size() > BucketRead.MAX_LISTED
        || (spans.size() != 1 && BucketRead.size(spans) > BucketRead.MAX_LISTED)) {
      throw new IllegalArgumentException("No single query reads " + keys.size() + " of " + spans);
    }
  }

  /** The most that the store can send for it. */
  public long maxBytes() {
    return (long) limit * bucketBytes(counter, keys);
  }

  /** The most that one bucket of these keys takes in an answer, which repeats the key. */
  public static int bucketBytes(CounterShape counter, List<String> keys) {
    return Aggregate.maxBytes(counter.aggregation())
        + 2 * keys.stream().mapToInt(String::length).max().orElse(0);
  }

  public int period() {
    return counter.period(spans.get(0).from());
  }
}
