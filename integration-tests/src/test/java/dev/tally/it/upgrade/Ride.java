package dev.tally.it.upgrade;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** A made-up event. Its number is its id, and decides all else. */
record Ride(int number, String city) {
  /** Rides span two hours about a new year, so two periods and two buckets of every grain. */
  static final Instant FROM = Instant.parse("2024-12-31T23:00:00Z");

  static final Instant TO = FROM.plusSeconds(7_200);

  /** It needs both an escape and UTF-8 in a key. */
  static final String ODD_CITY = "Köln:1";

  static List<Ride> numbered(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(number -> new Ride(number, number % 3 == 0 ? "Oslo" : ODD_CITY))
        .toList();
  }

  Instant time() {
    return FROM.plusSeconds(number * 2_711L % 7_200);
  }

  BigDecimal fare() {
    return BigDecimal.valueOf(number * 7_919L % 10_007 - 300, 2);
  }

  String kind() {
    return number % 4 == 1 ? "pool" : "solo";
  }

  int rider() {
    return number * 31 % 97;
  }

  String fields() {
    return "\"city\": \"%s\", \"kind\": \"%s\", \"fare\": %s, \"rider\": %s"
        .formatted(city, kind(), fare(), rider());
  }

  /** Half are flat with no source, and half are CloudEvents with one. */
  String toJson() {
    String rest = number % 2 == 0 ? fields() : "\"source\": \"cab\", \"data\": {" + fields() + "}";
    return "{\"type\": \"ride\", \"id\": \"r-%s\", \"time\": \"%s\", %s}"
        .formatted(number, time(), rest);
  }
}
