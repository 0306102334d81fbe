package dev.tally.service.query.scan;

import dev.tally.counter.CounterShape;
import dev.tally.service.query.read.ScanReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Some of a counter's keys, in order. {@code resumeAfter} is null if there are no more. */
public record KeyPage(List<String> keys, @Nullable String resumeAfter) {
  /** A page ends early once it has passed over this many keys whose data has expired. */
  private static final int MAX_PASSED_OVER = 10_000;

  /** The first keys after a key, which is empty for the first page. */
  public static CompletableFuture<KeyPage> read(
      ScanReader reader, String prefix, String after, int limit) {
    return reader
        .periods(0, Long.MAX_VALUE)
        .thenCompose(
            periods -> {
              KeyListing listing =
                  new KeyListing(reader, KeySelection.startingWith(prefix), periods, after);
              // One key more than the limit shows whether another page follows.
              return reader.counter().shape().retentionDays() == CounterShape.FOR_EVER
                  ? listing.next(limit + 1).thenApply(page -> of(page.keys(), limit, null))
                  : retained(new KeyTotals(reader, listing, periods), limit);
            });
  }

  /** The index lists a key for a day longer than its data is retained. */
  private static CompletableFuture<KeyPage> retained(KeyTotals totals, int limit) {
    List<String> live = new ArrayList<>();
    AtomicInteger passedOver = new AtomicInteger();
    AtomicReference<@Nullable String> last = new AtomicReference<>();
    return AsyncLoop.whileTrue(
            () ->
                totals
                    .next(limit + 1 + passedOver.get())
                    .thenApply(
                        page -> {
                          last.set(null);
                          page.forEach(
                              (key, total) -> {
                                last.set(key);
                                if (total.hasData() || total.lines() > 0) {
                                  live.add(key);
                                } else {
                                  passedOver.incrementAndGet();
                                }
                              });
                          return !page.isEmpty()
                              && live.size() <= limit
                              && passedOver.get() < MAX_PASSED_OVER;
                        }))
        .thenApply(done -> of(live, limit, last.get()));
  }

  private static KeyPage of(List<String> found, int limit, @Nullable String stoppedAt) {
    return found.size() > limit
        ? new KeyPage(found.subList(0, limit), found.get(limit - 1))
        : new KeyPage(found, stoppedAt);
  }
}
