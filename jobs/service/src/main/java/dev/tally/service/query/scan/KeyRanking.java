package dev.tally.service.query.scan;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Percentile;
import dev.tally.json.InvalidInput;
import dev.tally.service.query.read.PeriodRange;
import dev.tally.service.query.read.ScanReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * The keys with the largest values, among all that have data in a range.
 *
 * @param best each row has its whole key as its one value
 * @param candidates how many keys were compared
 * @param hasMore whether further keys have data
 */
public record KeyRanking(List<GroupRow> best, long candidates, boolean hasMore) {
  private static final int MAX_CANDIDATES = 100_000;

  /** Most counters have fewer keys than this, and are spared a second listing. */
  private static final int COUNTED_FROM = 2_048;

  private static final int COUNTED_AT_ONCE = 1_024;

  /** It fails with {@link InvalidInput} if there are too many keys, and reads few of them first. */
  public static CompletableFuture<KeyRanking> read(
      ScanReader reader, String prefix, long from, long to, int limit, Percentile percentile) {
    KeySelection selection = KeySelection.startingWith(prefix);
    return reader
        .periods(from, to)
        .thenCompose(periods -> rank(reader, selection, periods, limit, percentile));
  }

  private static CompletableFuture<KeyRanking> rank(
      ScanReader reader,
      KeySelection selection,
      List<PeriodRange> periods,
      int limit,
      Percentile percentile) {
    KeyTotals totals = new KeyTotals(reader, selection, periods);
    Largest largest = new Largest(reader, limit);
    AtomicLong candidates = new AtomicLong();
    Function<Map<String, Aggregate>, CompletableFuture<Boolean>> compare =
        page -> {
          page.forEach(
              (key, total) -> {
                if (total.hasData()) {
                  largest.offer(GroupRow.of(List.of(key), 0, total, percentile));
                }
              });
          long before = candidates.getAndAdd(page.size());
          return before < COUNTED_FROM && candidates.get() >= COUNTED_FROM
              ? refuseTooMany(new KeyListing(reader, selection, periods, "")).thenApply(few -> true)
              : completedFuture(!page.isEmpty());
        };
    return AsyncLoop.whileTrue(() -> totals.next().thenCompose(compare))
        .thenApply(done -> new KeyRanking(largest.rows(), candidates.get(), largest.hasLeftOut()));
  }

  private static CompletableFuture<Boolean> refuseTooMany(KeyListing listing) {
    AtomicLong listed = new AtomicLong();
    return AsyncLoop.whileTrue(
        () ->
            listing
                .next(COUNTED_AT_ONCE)
                .thenApply(
                    page -> {
                      if (listed.addAndGet(page.keys().size()) > MAX_CANDIDATES) {
                        throw new InvalidInput(
                            "prefix",
                            "more than 100,000 keys would have to be compared. Give a longer prefix, or ask /v1/totals with top");
                      }
                      return !page.keys().isEmpty();
                    }));
  }
}
