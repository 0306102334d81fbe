package dev.tally.it.upgrade;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What a counter of rides by city must answer, worked out from the rides that it was given. */
final class RideCounter {
  private static final Map<String, Duration> STEPS =
      new TreeMap<>(
          Map.of(
              "15m", Duration.ofMinutes(15), "1h", Duration.ofHours(1), "1d", Duration.ofDays(1)));

  private final String name;
  private final String aggregation;
  private final Predicate<Ride> filter;
  private final Set<Ride> taken = new HashSet<>();
  private boolean paused;

  RideCounter(String name, String aggregation, Predicate<Ride> filter) {
    this.name = name;
    this.aggregation = aggregation;
    this.filter = filter;
  }

  ObjectNode definition() {
    String valueField =
        switch (aggregation) {
          case "count" -> null;
          case "distinct" -> "rider";
          default -> "fare";
        };
    return Json.MAPPER
        .createObjectNode()
        .put("name", name)
        .put("template", name + ":{city}")
        .put("eventType", "ride")
        .put("aggregation", aggregation)
        .put("valueField", valueField);
  }

  void pause(boolean paused) {
    this.paused = paused;
  }

  void take(Collection<Ride> rides) {
    if (!paused) {
      rides.stream().filter(filter).forEach(taken::add);
    }
  }

  /** Adds its keys, its top keys, and one key's total and series in each grain. */
  void addTo(Answers expected) {
    List<String> cities = taken.stream().map(Ride::city).distinct().sorted().toList();
    ArrayNode keys = expected.put("/v1/keys?counter=" + name).putArray("keys");
    cities.forEach(city -> keys.addObject().put("key", key(city)));

    ArrayNode top =
        expected.put("/v1/top?counter=" + name + range(Ride.FROM, Ride.TO)).putArray("keys");
    cities.stream()
        .sorted(comparing((String city) -> value(city, Ride.FROM, Ride.TO)).reversed())
        .forEach(
            city ->
                top.addObject()
                    .put("key", key(city))
                    .put("value", value(city, Ride.FROM, Ride.TO)));

    String target = "?counter=" + name + "&dim.city=K%C3%B6ln:1";
    Instant from = Ride.FROM.plus(Duration.ofMinutes(15));
    expected
        .put("/v1/count" + target + range(from, Ride.TO))
        .put("value", value(Ride.ODD_CITY, from, Ride.TO));
    STEPS.forEach(
        (step, length) -> {
          boolean daily = length.toDays() > 0;
          Instant start = daily ? Ride.FROM.truncatedTo(ChronoUnit.DAYS) : Ride.FROM;
          Instant end = daily ? start.plus(length.multipliedBy(2)) : Ride.TO;
          String path = "/v1/series" + target + range(start, end) + "&step=" + step;
          ArrayNode points = expected.put(path).putArray("points");
          for (Instant at = start; at.isBefore(end); at = at.plus(length)) {
            points
                .addObject()
                .put("time", at.getEpochSecond())
                .put("value", value(Ride.ODD_CITY, at, at.plus(length)));
          }
        });
  }

  private String key(String city) {
    return name + ":" + city.replace(":", "%3A");
  }

  private static String range(Instant from, Instant to) {
    return "&fromTime=" + from.getEpochSecond() + "&toTime=" + to.getEpochSecond();
  }

  private BigDecimal value(String city, Instant from, Instant to) {
    List<Ride> rides =
        taken.stream()
            .filter(r -> r.city().equals(city) && !r.time().isBefore(from) && r.time().isBefore(to))
            .toList();
    BigDecimal count = BigDecimal.valueOf(rides.size());
    BigDecimal sum = rides.stream().map(Ride::fare).reduce(BigDecimal.ZERO, BigDecimal::add);
    return switch (aggregation) {
      case "count" -> count;
      case "sum" -> sum;
      case "min" -> rides.stream().map(Ride::fare).min(naturalOrder()).orElse(null);
      case "max" -> rides.stream().map(Ride::fare).max(naturalOrder()).orElse(null);
      case "avg" -> rides.isEmpty() ? null : sum.divide(count, 12, RoundingMode.HALF_EVEN);
      case "latest" ->
          rides.stream()
              .max(comparing(Ride::time).thenComparing(Ride::fare))
              .map(Ride::fare)
              .orElse(null);
      case "distinct" -> BigDecimal.valueOf(rides.stream().map(Ride::rider).distinct().count());
      default -> throw new IllegalArgumentException(aggregation);
    };
  }
}
