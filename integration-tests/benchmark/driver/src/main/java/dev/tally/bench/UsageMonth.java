package dev.tally.bench;

import static dev.tally.bench.UsageHistory.MONTH;
import static dev.tally.bench.UsageHistory.PRODUCTS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.bench.ReadHistory.KeyRange;
import dev.tally.bench.ReadHistory.PastEvent;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The true totals of a history's calendar month in one zone, and the checks of answers by them. */
final class UsageMonth {
  private static final LocalDate FROM = MONTH.atDay(1);
  private static final LocalDate TO = FROM.plusMonths(1);

  final UsageHistory history;
  final ZoneId zone;
  private final long fromTime;
  private final long toTime;

  /** By key. Every value is positive, so 0 stands for no events. */
  private final long[] totals;

  UsageMonth(UsageHistory history, ZoneId zone) {
    this.history = history;
    this.zone = zone;
    fromTime = FROM.atStartOfDay(zone).toEpochSecond();
    toTime = TO.atStartOfDay(zone).toEpochSecond();
    totals = new long[history.keys()];
    Arrays.setAll(
        totals,
        key ->
            history.events(key).stream()
                .filter(event -> fromTime <= event.time() && event.time() < toTime)
                .mapToLong(PastEvent::value)
                .sum());
  }

  /** The parameters that name the counter and the month. */
  String query() {
    return "counter=%s&fromTime=%s&toTime=%s&zone=%s".formatted(history.counter(), FROM, TO, zone);
  }

  /** A lookup of this month for each key, in a random order. */
  List<KeyRange> ranges() {
    List<KeyRange> ranges = new ArrayList<>(totals.length);
    for (int key = 0; key < totals.length; key++) {
      ranges.add(new KeyRange(history.key(key), fromTime, toTime, totals[key]));
    }
    Collections.shuffle(ranges, new Random(5));
    return ranges;
  }

  RowCheck allRows() {
    return new RowCheck(0, totals.length);
  }

  /** Throws unless this answer has exactly a customer's totals by product. */
  void checkCustomer(int customer, JsonNode answer) {
    RowCheck check = new RowCheck(customer * PRODUCTS.size(), PRODUCTS.size());
    for (JsonNode row : answer.path("rows")) {
      check.row(
          history.customer(customer),
          row.path("dimensions").path("product").asText(),
          row.path("value").asText());
    }
    check.end();
  }

  /** The largest totals as {@code key=value}, in the order of {@code /v1/top}. */
  List<String> largest(int limit) {
    return IntStream.range(0, totals.length)
        .boxed()
        .sorted(Comparator.<Integer>comparingLong(key -> -totals[key]).thenComparing(history::key))
        .limit(limit)
        .map(key -> history.key(key) + "=" + totals[key])
        .toList();
  }

  /** Checks an answer's rows as they come, in any order: one for each key with events. */
  final class RowCheck {
    private final int firstKey;
    private final int keys;
    private final BitSet seen = new BitSet();

    private RowCheck(int firstKey, int keys) {
      this.firstKey = firstKey;
      this.keys = keys;
    }

    void row(String customer, String product, String value) {
      int key = history.keyOf(customer, product);
      if (key < firstKey || key >= firstKey + keys || totals[key] == 0) {
        throw wrong("a row for " + customer + " and " + product + ", which no events made");
      }
      if (seen.get(key - firstKey)) {
        throw wrong("two rows for " + history.key(key));
      }
      if (!value.equals(Long.toString(totals[key]))) {
        throw wrong(value + " for " + history.key(key) + ", and the true total is " + totals[key]);
      }
      seen.set(key - firstKey);
    }

    /** Throws if a row is missing. */
    void end() {
      for (int key = firstKey; key < firstKey + keys; key++) {
        if (totals[key] > 0 && !seen.get(key - firstKey)) {
          throw wrong("no row for " + history.key(key));
        }
      }
    }

    private IllegalStateException wrong(String what) {
      return new IllegalStateException("The totals of " + query() + " have " + what + ".");
    }
  }
}
