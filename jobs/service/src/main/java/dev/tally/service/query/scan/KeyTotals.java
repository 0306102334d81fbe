package dev.tally.service.query.scan;

import static java.util.Objects.requireNonNull;

import dev.tally.bucket.Aggregate;
import dev.tally.counter.Aggregation;
import dev.tally.service.query.read.Fanout;
import dev.tally.service.query.read.PeriodRange;
import dev.tally.service.query.read.ScanReader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The total of each wanted key over a range, in the keys' order, a page at a time. A key is read
 * only in the periods that list it. One call of {@link #next} must complete before another begins.
 */
final class KeyTotals {
  private static final int PAGE_KEYS = 512;
  private static final int PAGE_KEYS_OF_SKETCHES = 64;

  private final ScanReader reader;
  private final Aggregation aggregation;
  private final KeyListing listing;
  private final Map<Integer, PeriodReader> readers = new HashMap<>();

  KeyTotals(ScanReader reader, KeyListing listing, List<PeriodRange> periods) {
    this.reader = reader;
    aggregation = reader.counter().shape().aggregation();
    this.listing = listing;
    periods.forEach(range -> readers.put(range.period(), new PeriodReader(reader, range)));
  }

  KeyTotals(ScanReader reader, KeySelection selection, List<PeriodRange> periods) {
    this(reader, new KeyListing(reader, selection, periods, ""), periods);
  }

  /** The next keys, also those that have no events in the range. It is empty at the end. */
  CompletableFuture<Map<String, Aggregate>> next() {
    return next(PAGE_KEYS);
  }

  /** The same, with so many keys at most. */
  CompletableFuture<Map<String, Aggregate>> next(int keys) {
    int most = aggregation.hasSketches() ? PAGE_KEYS_OF_SKETCHES : PAGE_KEYS;
    return listing.next(Math.min(keys, most)).thenCompose(this::read);
  }

  long maxBytes() {
    return listing.maxBytes();
  }

  /** Gives every page to the taker, in turn. */
  CompletableFuture<Boolean> forEach(Consumer<Map<String, Aggregate>> taker) {
    return AsyncLoop.whileTrue(
        () ->
            next()
                .thenApply(
                    page -> {
                      taker.accept(page);
                      return !page.isEmpty();
                    }));
  }

  private CompletableFuture<Map<String, Aggregate>> read(KeyListing.Page page) {
    reader.countLookups(page.keys().size());
    Map<String, Aggregate> totals = new LinkedHashMap<>();
    page.keys().forEach(key -> totals.put(key, new Aggregate(aggregation)));
    return Fanout.map(
            List.copyOf(page.byPeriod().entrySet()),
            2,
            period ->
                requireNonNull(readers.get(period.getKey()))
                    .read(
                        period.getValue(),
                        found -> {
                          synchronized (totals) {
                            found.forEach(
                                one -> requireNonNull(totals.get(one.key())).merge(one.total()));
                          }
                        }))
        .thenApply(done -> totals);
  }
}
