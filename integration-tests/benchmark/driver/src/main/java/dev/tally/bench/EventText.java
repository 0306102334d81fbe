package dev.tally.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.bench.contender.EventShape;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells an event as a producer would, with fields that no counter needs among those that do. */
final class EventText {
  private static final List<String> DEVICES = texts("device", "phone", "desktop", "tablet");
  private static final List<String> COUNTRIES = texts("country", "US", "DE", "BR", "IN", "JP");
  private static final List<String> BROWSERS = texts("browser", "Chrome", "Safari", "Firefox");
  private static final List<String> REFERRERS = texts("referrer", "search", "direct", "email");
  private static final List<String> CURRENCIES = texts("currency", "USD");
  private static final List<String> METHODS = texts("method", "chip", "contactless", "online");
  private static final List<String> CARRIERS = texts("carrier", "UA", "B6", "DL", "AA", "WN");
  private static final List<String> ORIGINS = texts("origin", "EWR", "JFK", "LGA");
  private static final List<String> DESTINATIONS = texts("dest", "ORD", "ATL", "LAX", "BOS");

  private final EventShape shape;
  private final StringBuilder json = new StringBuilder();
  private long second = -1;
  private String secondText = "";

  EventText(EventShape shape) {
    this.shape = shape;
  }

  /** An event of a type that no counter takes. */
  static byte[] tick(Instant time) {
    return ("{\"type\":\"tick\",\"time\":\"" + time + "\"}").getBytes(ISO_8859_1);
  }

  /** The values are those of the shape's key fields, in order. Only an order shows its quantity. */
  byte[] of(
      long millis,
      @Nullable UUID id,
      String[] values,
      int quantity,
      long cents,
      SplittableRandom random) {
    json.setLength(0);
    json.append("{\"type\":\"").append(shape.type).append("\",\"time\":\"");
    time(millis);
    json.append("\",\"source\":\"gateway\"");
    if (id != null) {
      json.append(",\"id\":\"").append(id).append('"');
    }
    json.append(",\"data\":{");
    for (int rule = 0; rule < values.length; rule++) {
      json.append('"').append(shape.rules.get(rule).field()).append("\":\"");
      json.append(values[rule]).append("\",");
    }
    unused(random);
    if (shape == EventShape.ORDER) {
      number("quantity", quantity);
      money("price", cents / quantity).append(',');
    }
    return money(shape.amountField, cents).append("}}").toString().getBytes(ISO_8859_1);
  }

  private StringBuilder money(String field, long cents) {
    json.append('"').append(field).append("\":").append(cents / 100).append('.');
    return json.append(cents / 10 % 10).append(cents % 10);
  }

  private void time(long millis) {
    if (millis / 1000 != second) {
      second = millis / 1000;
      secondText = Instant.ofEpochSecond(second).toString().replace('Z', '.');
    }
    json.append(secondText).append(millis / 100 % 10).append(millis / 10 % 10).append(millis % 10);
    json.append('Z');
  }

  private void unused(SplittableRandom random) {
    switch (shape) {
      case VIEW -> {
        oneOfEach(random, List.of(DEVICES, COUNTRIES, BROWSERS, REFERRERS));
        number("loadMillis", random.nextInt(3_000));
      }
      case PAYMENT -> {
        oneOfEach(random, List.of(DEVICES, COUNTRIES, CURRENCIES, METHODS));
        number("category", 5_000 + random.nextInt(1_000));
      }
      case ORDER -> oneOfEach(random, List.of(DEVICES, COUNTRIES, CURRENCIES, METHODS, REFERRERS));
      case FLIGHT -> {
        oneOfEach(random, List.of(CARRIERS, ORIGINS, DESTINATIONS));
        number("flight", random.nextInt(6_000));
        number("departureDelay", random.nextInt(-10, 90));
        number("arrivalDelay", random.nextInt(-30, 90));
        number("airMinutes", random.nextInt(20, 400));
      }
    }
  }

  private void oneOfEach(SplittableRandom random, List<List<String>> fields) {
    fields.forEach(choices -> json.append(choices.get(random.nextInt(choices.size()))));
  }

  private void number(String field, int value) {
    json.append('"').append(field).append("\":").append(value).append(',');
  }

  private static List<String> texts(String field, String... values) {
    return Stream.of(values).map(value -> "\"" + field + "\":\"" + value + "\",").toList();
  }
}
