package dev.tally.service.query;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Bucket;
import dev.tally.bucket.Grain;
import dev.tally.bucket.Increment;
import dev.tally.bucket.RangePlan.Span;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import dev.tally.store.BucketRead;
import dev.tally.store.BucketSource;
import dev.tally.store.FoldedBuckets;
import dev.tally.store.JobProgress;
import dev.tally.store.KeyRead;
import dev.tally.store.StoreFailure;
import dev.tally.store.StoredBucket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** A store in memory, whose answers a test can hold back or turn into failures. */
public final class MemoryStore implements BucketSource {
  private record Place(int counterId, String key, int period, Bucket bucket) {}

  public final List<BucketRead> reads = new ArrayList<>();
  public int periodReads;
  public int keyReads;

  /** While set, a query sees the data as it is when asked, and answers only when released. */
  public boolean holding;

  /** While set, every answer is this failure. */
  public StoreFailure failure;

  public Predicate<String> flakyKeys = key -> false;
  public JobProgress jobProgress = JobProgress.of(List.of(), null);

  private final Map<Place, List<Increment>> events = new HashMap<>();
  private final Map<List<Integer>, NavigableSet<String>> index = new HashMap<>();
  private final Queue<Runnable> held = new ArrayDeque<>();

  /** A counter with keys {@code <name>:<k>}, and any further members of its JSON. */
  public static Counter counter(int id, String name, String aggregation, String more) {
    String json = "{'name': '%s', 'template': '%s:{k}', 'aggregation': '%s' %s}";
    try {
      String text = json.formatted(name, name, aggregation, more).replace('\'', '"');
      return Counter.of(id, CounterJson.read(Json.MAPPER.readTree(text)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Increment add(Counter counter, String key, long time, String value) {
    Increment event =
        new Increment(counter, key, Instant.ofEpochSecond(time), new BigDecimal(value), value);
    for (Grain grain : Grain.values()) {
      Place place =
          new Place(
              counter.id(), key, counter.shape().period(time), Bucket.containing(grain, time));
      events.computeIfAbsent(place, unused -> new ArrayList<>()).add(event);
    }
    list(counter, key, time);
    return event;
  }

  /** Puts a key in the index alone. */
  public void list(Counter counter, String key, long time) {
    int shard = Math.floorMod(key.hashCode(), keyShards());
    index
        .computeIfAbsent(
            List.of(counter.id(), counter.shape().period(time), shard),
            unused -> new TreeSet<>(KeyRead.ORDER))
        .add(key);
  }

  public int held() {
    return held.size();
  }

  public void releaseOne() {
    held.remove().run();
  }

  public void releaseAll() {
    while (!held.isEmpty()) {
      releaseOne();
    }
  }

  @Override
  public CompletableFuture<List<StoredBucket>> buckets(BucketRead read) {
    reads.add(read);
    if (flakyKeys.test(read.key())) {
      return answer(null).thenCompose(none -> failedFuture(new StoreFailure("Flaky.", true, null)));
    }
    List<StoredBucket> found = new ArrayList<>();
    for (Span span : read.spans()) {
      for (long start = span.from(); start < span.to(); start += span.grain().seconds()) {
        Bucket bucket = new Bucket(span.grain(), start);
        var inside = events.get(new Place(read.counter().id(), read.key(), read.period(), bucket));
        if (inside != null) {
          Aggregate total = new Aggregate(read.counter().aggregation());
          inside.forEach(total::add);
          found.add(new StoredBucket(bucket, total));
        }
      }
    }
    return answer(found.subList(0, Math.min(found.size(), read.limit())));
  }

  @Override
  public CompletableFuture<FoldedBuckets> folded(BucketRead slice) {
    return buckets(slice)
        .thenApply(
            found -> {
              Aggregate total = new Aggregate(slice.counter().aggregation());
              found.forEach(stored -> total.merge(stored.total()));
              return new FoldedBuckets(total, found.size());
            });
  }

  @Override
  public CompletableFuture<List<Integer>> periods(int counterId) {
    periodReads++;
    return answer(
        index.keySet().stream()
            .filter(shard -> shard.get(0) == counterId)
            .map(shard -> shard.get(1))
            .distinct()
            .sorted()
            .toList());
  }

  @Override
  public int keyShards() {
    return 128;
  }

  @Override
  public CompletableFuture<List<String>> keys(KeyRead read) {
    keyReads++;
    var shard = index.get(List.of(read.counterId(), read.period(), read.shard()));
    return answer(
        shard == null
            ? List.of()
            : shard.subSet(read.from(), read.to()).stream().limit(read.limit()).toList());
  }

  @Override
  public CompletableFuture<JobProgress> jobProgress() {
    return answer(jobProgress);
  }

  private <T> CompletableFuture<T> answer(T value) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    Runnable send =
        () -> {
          if (failure == null) {
            answer.complete(value);
          } else {
            answer.completeExceptionally(failure);
          }
        };
    if (holding) {
      held.add(send);
    } else {
      send.run();
    }
    return answer;
  }
}
