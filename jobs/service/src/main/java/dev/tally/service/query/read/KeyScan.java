package dev.tally.service.query.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.bucket.Aggregate;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterShape;
import dev.tally.json.InvalidInput;
import dev.tally.store.KeyRead;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One request's walk over a counter's key index, with only a few store queries under way. */
public record KeyScan(
    RequestReader reading, int shards, int lanes, Counter counter, String prefix) {
  public static final int MAX_CANDIDATES = 100_000;

  /** A page ends early once it has passed over this many keys whose data has expired. */
  private static final int MAX_PASSED_OVER = 10_000;

  private static final int RECHECKED_AT_ONCE = 1_000;
  private static final Comparator<Ranked> BEST_FIRST =
      Comparator.comparing(Ranked::value).reversed().thenComparing(Ranked::key, KeyRead.ORDER);

  /** Keys in order. {@code resumeAfter} is null if there are no more. */
  public record Page(List<String> keys, @Nullable String resumeAfter) {}

  public record Ranked(String key, BigDecimal value) {}

  /** The best keys, and how many were compared. */
  public record Ranking(List<Ranked> best, int candidates) {}

  /** The first keys after a key, which is empty for the first page. */
  public CompletableFuture<Page> page(String after, int limit) {
    return fill(new ArrayList<>(), after, limit, limit + 1, 0);
  }

  /** The keys with the largest values, among all that have events in the range. */
  public CompletableFuture<Ranking> top(long from, long to, int limit) {
    LeastKeys all = new LeastKeys(MAX_CANDIDATES + 1);
    NavigableSet<Ranked> best = new TreeSet<>(BEST_FIRST);
    Runnable refuseIfFull =
        () -> {
          if (all.isFull()) {
            throw new InvalidInput(
                "prefix", "more than 100,000 keys would have to be compared. Give a longer prefix");
          }
        };
    return collect(all, MAX_CANDIDATES, "", from, to, refuseIfFull)
        .thenCompose(
            keys ->
                Fanout.map(
                    keys,
                    lanes,
                    key ->
                        reading
                            .total(counter, key, from, to)
                            .thenAccept(total -> rank(best, limit, key, total))))
        .thenApply(compared -> new Ranking(List.copyOf(best), compared.size()));
  }

  private static void rank(NavigableSet<Ranked> best, int limit, String key, Aggregate total) {
    if (total.events() > 0) {
      Ranked ranked = new Ranked(key, requireNonNull(total.result()));
      synchronized (best) {
        best.add(ranked);
        if (best.size() > limit) {
          best.pollLast();
        }
      }
    }
  }

  /** One key more than the limit shows whether another page follows. */
  private CompletableFuture<Page> fill(
      List<String> page, String after, int limit, int batch, int seen) {
    return collect(new LeastKeys(batch), batch, after, 0, Long.MAX_VALUE, () -> {})
        .thenCompose(
            listed ->
                retained(listed)
                    .thenCompose(
                        live -> {
                          page.addAll(live);
                          if (page.size() > limit) {
                            return completedFuture(
                                new Page(page.subList(0, limit), page.get(limit - 1)));
                          }
                          if (listed.size() < batch) {
                            return completedFuture(new Page(page, null));
                          }
                          String last = listed.get(batch - 1);
                          return seen + batch - page.size() >= MAX_PASSED_OVER
                              ? completedFuture(new Page(page, last))
                              : fill(
                                  page,
                                  last,
                                  limit,
                                  Math.min(4 * batch, RECHECKED_AT_ONCE),
                                  seen + batch);
                        }));
  }

  /** The index lists a key for a day longer than its data is retained. */
  private CompletableFuture<List<String>> retained(List<String> keys) {
    if (counter.shape().retentionDays() == CounterShape.FOR_EVER) {
      return completedFuture(keys);
    }
    long to = reading.latest();
    return Fanout.map(
            keys,
            lanes,
            key ->
                reading
                    .total(counter, key, 0, to)
                    .thenApply(total -> Optional.of(key).filter(k -> total.events() > 0)))
        .thenApply(found -> found.stream().flatMap(Optional::stream).toList());
  }

  /** Offers every shard of the range's periods, and runs the check after each query. */
  private CompletableFuture<List<String>> collect(
      LeastKeys keys, int wanted, String after, long from, long to, Runnable check) {
    // A few times a shard's even share, so that a second query of it is rare.
    int chunk = 16 + 2 * wanted / shards;
    return reading
        .listedPeriods(counter, Math.max(from, reading.earliest(counter)), to)
        .thenCompose(
            periods ->
                Fanout.map(
                    IntStream.range(0, periods.size() * shards).boxed().toList(),
                    lanes,
                    i -> {
                      KeyRead read =
                          KeyRead.of(
                              counter.id(), periods.get(i / shards), i % shards, prefix, chunk);
                      return drain(after.isEmpty() ? read : read.after(after), keys, check);
                    }))
        .thenApply(done -> keys.toList());
  }

  private CompletableFuture<Boolean> drain(KeyRead read, LeastKeys keys, Runnable check) {
    if (read.isEmpty()) {
      return completedFuture(true);
    }
    return reading
        .keys(read)
        .thenCompose(
            found -> {
              boolean wantsMore = keys.offer(found);
              check.run();
              return wantsMore && found.size() == read.limit()
                  ? drain(read.after(found.get(found.size() - 1)), keys, check)
                  : completedFuture(true);
            });
  }
}
