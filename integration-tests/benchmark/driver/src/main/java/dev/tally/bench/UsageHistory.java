package dev.tally.bench;

import dev.tally.bench.ReadHistory.PastEvent;
import dev.tally.bucket.Grain;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Made-up usage of twenty products by each of a counter's customers. Keys are numbered by customer
 * and then by product. A key's events are made again from its number, so they take no memory.
 *
 * @param activeOneIn one customer in this many has events. The others' keys are only in the index
 * @param customerLeads whether the template has the customer before the product, or after it
 */
record UsageHistory(
    int counterId, String counter, int customers, int activeOneIn, boolean customerLeads) {
  static final YearMonth MONTH = YearMonth.of(2025, 5);

  static final List<String> PRODUCTS =
      List.of(
          "api",
          "archive",
          "backup",
          "builds",
          "cdn",
          "compute",
          "database",
          "dns",
          "egress",
          "email",
          "functions",
          "gpu",
          "images",
          "logs",
          "metrics",
          "queue",
          "search",
          "sms",
          "storage",
          "video");

  /** The events reach a day past each end of the month, so that a wrong bound shows. */
  static final long FIRST_DAY =
      MONTH.atDay(1).minusDays(1).atStartOfDay().toEpochSecond(ZoneOffset.UTC);

  private static final int DAYS = MONTH.lengthOfMonth() + 2;
  private static final int DAYS_OF_A_KEY = 3;
  private static final int EVENTS_IN_A_DAY = 3;

  /** All customers' names are then as long, and sort as their numbers do. */
  private static final int FIRST_CUSTOMER = 1_000_000;

  UsageHistory(int counterId, String counter, int customers, int activeOneIn) {
    this(counterId, counter, customers, activeOneIn, true);
  }

  String definition() {
    return "{'name': '%s', 'template': '%s', 'aggregation': 'sum'}"
        .formatted(counter, key("{customer}", "{product}"));
  }

  int keys() {
    return customers * PRODUCTS.size();
  }

  String customer(int customer) {
    return "c" + (FIRST_CUSTOMER + customer);
  }

  String key(int key) {
    return key(customer(key / PRODUCTS.size()), PRODUCTS.get(key % PRODUCTS.size()));
  }

  private String key(String customer, String product) {
    return counter + ":" + (customerLeads ? customer + ":" + product : product + ":" + customer);
  }

  /** The number of the key with these values, or -1 if there is none. */
  int keyOf(String customer, String product) {
    int productNumber = PRODUCTS.indexOf(product);
    try {
      int number = Integer.parseInt(customer, 1, customer.length(), 10) - FIRST_CUSTOMER;
      boolean isKnown =
          productNumber >= 0
              && 0 <= number
              && number < customers
              && customer(number).equals(customer);
      return isKnown ? number * PRODUCTS.size() + productNumber : -1;
    } catch (NumberFormatException | IndexOutOfBoundsException notACustomer) {
      return -1;
    }
  }

  /** An active customer's key has a day in each third of the span, so some are in the month. */
  List<PastEvent> events(int key) {
    if (key / PRODUCTS.size() % activeOneIn != 0) {
      return List.of();
    }
    SplittableRandom random = new SplittableRandom((long) counterId << 32 | key);
    int daySeconds = Grain.DAY.seconds();
    int stretch = DAYS / DAYS_OF_A_KEY;
    List<PastEvent> events = new ArrayList<>();
    for (int part = 0; part < DAYS_OF_A_KEY; part++) {
      long day = FIRST_DAY + (long) daySeconds * (part * stretch + random.nextInt(stretch));
      for (int i = 0; i < EVENTS_IN_A_DAY; i++) {
        events.add(new PastEvent(day + random.nextInt(daySeconds), 1 + random.nextInt(1_000)));
      }
    }
    return events;
  }
}
