package dev.tally.service.query.scan;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Percentile;
import dev.tally.service.query.read.ScanReader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/**
 * The keys with the largest values, among all that have events in a range.
 *
 * @param best each row has its whole key as its one value
 * @param candidates how many keys were compared
 * @param hasMore whether further keys have events
 */
public record KeyRanking(List<GroupRow> best, long candidates, boolean hasMore) {
  public static CompletableFuture<KeyRanking> read(
      ScanReader reader, String prefix, long from, long to, int limit, Percentile percentile) {
    Largest largest = new Largest(reader, limit);
    AtomicLong candidates = new AtomicLong();
    BiConsumer<String, Aggregate> compare =
        (key, total) -> {
          candidates.incrementAndGet();
          if (total.events() > 0) {
            largest.offer(GroupRow.of(List.of(key), 0, total, percentile));
          }
        };
    return reader
        .periods(from, to)
        .thenApply(periods -> new KeyTotals(reader, KeySelection.startingWith(prefix), periods))
        .thenCompose(totals -> totals.forEach(page -> page.forEach(compare)))
        .thenApply(done -> new KeyRanking(largest.rows(), candidates.get(), largest.hasLeftOut()));
  }
}
