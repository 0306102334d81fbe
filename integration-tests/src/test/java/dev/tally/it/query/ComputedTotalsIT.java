package dev.tally.it.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Aggregation;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import dev.tally.json.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Seeded orders through the whole stack, against a plain computation over their lines. */
@Tag(Stack.TAG)
class ComputedTotalsIT {
  private static final long NEW_YEAR = Instant.parse("2025-01-01T00:00:00Z").getEpochSecond();

  private record Line(String country, Instant time, BigDecimal value) {}

  private final String type = Servers.uniqueName("order");
  private final Random random = new Random(Long.getLong("tally.seed", 13));
  private final List<Line> lines = new ArrayList<>();

  @Test
  void everyAggregationOfAnExpressionOnElementsIsRightInEveryZone() throws Exception {
    Stack stack = Stack.shared();
    List<String> before = orders(0, 150);
    stack.publish(before);
    stack.drain();
    for (Aggregation aggregation : Aggregation.values()) {
      stack.sql(
          """
          INSERT INTO counters SET name = ?, template = CONCAT(name, ':{sku}:{country}'), event_type = ?,
            aggregation = ?, value_expression = ?, `defaults` = ?, `each` = 'items', backfill = TRUE""",
          name(aggregation),
          type,
          aggregation.label(),
          aggregation == Aggregation.COUNT ? null : "round(n * price / 4, 1) - rebate",
          "{\"country\": \"none\", \"n\": 1, \"rebate\": 0}");
    }
    for (Aggregation aggregation : Aggregation.values()) {
      stack.awaitStatus(name(aggregation), "active");
    }
    stack.publish(orders(150, 300));
    stack.publish(before);
    stack.drain();

    for (Aggregation aggregation : Aggregation.values()) {
      for (String zone : List.of("UTC", "America/Los_Angeles", "Asia/Kathmandu")) {
        check(stack, aggregation, ZoneId.of(zone));
      }
      assertThat(stack.http("DELETE", "/v1/counters/" + name(aggregation), "").status())
          .isEqualTo(204);
    }
  }

  private void check(Stack stack, Aggregation aggregation, ZoneId zone) throws Exception {
    Map<String, List<Line>> right = new HashMap<>();
    for (Line line : lines) {
      long day = LocalDate.ofInstant(line.time, zone).atStartOfDay(zone).toEpochSecond();
      right.computeIfAbsent(line.country + " " + day, row -> new ArrayList<>()).add(line);
    }
    String query =
        "/v1/totals?groupBy=country&step=1d&counter=" + name(aggregation) + "&zone=" + zone;
    JsonNode rows = stack.get(query).ok().get("rows");
    assertThat(rows).as(query).hasSize(right.size());
    for (JsonNode row : rows) {
      BigDecimal value =
          fold(
              aggregation,
              right.get(row.at("/dimensions/country").asText() + " " + row.get("time")));
      assertThat(row.get("value").decimalValue().subtract(value).abs())
          .as("%s: %s", query, row)
          .isLessThanOrEqualTo(
              aggregation == Aggregation.PERCENTILE
                  ? value.abs().movePointLeft(2)
                  : BigDecimal.ZERO);
    }
  }

  private static BigDecimal fold(Aggregation aggregation, List<Line> lines) {
    List<BigDecimal> sorted = lines.stream().map(Line::value).sorted().toList();
    BigDecimal sum = sorted.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal count = BigDecimal.valueOf(sorted.size());
    return switch (aggregation) {
      case COUNT -> count;
      case SUM -> sum;
      case MIN -> sorted.get(0);
      case MAX -> sorted.get(sorted.size() - 1);
      case AVG -> sum.divide(count, 12, RoundingMode.HALF_EVEN);
      case DISTINCT -> BigDecimal.valueOf(Set.copyOf(sorted).size());
      case PERCENTILE -> sorted.get((sorted.size() - 1) / 2);
      case LATEST ->
          Collections.max(lines, Comparator.comparing(Line::time).thenComparing(Line::value)).value;
    };
  }

  /** Those of the first lot have ids, so that they can be repeated. */
  private List<String> orders(int from, int to) {
    List<String> orders = new ArrayList<>();
    for (int id = from; id < to; id++) {
      Instant time = Instant.ofEpochSecond(NEW_YEAR + random.nextInt(-200_000, 200_000));
      String country = List.of("NO", "a:b", "").get(random.nextInt(3));
      int rebate = random.nextInt(3);
      ObjectNode order = Json.object().put("type", type).put("time", time.toString());
      order
          .put("id", from == 0 ? type + id : null)
          .put("country", country)
          .put("rebate", rebate == 0 ? null : rebate);
      ArrayNode items = order.putArray("items");
      for (int i = random.nextInt(5); i > 0; i--) {
        int n = random.nextInt(1, 4);
        int cents = random.nextInt(2_000);
        items
            .addObject()
            .put("sku", random.nextInt(8))
            .put("n", n == 1 ? null : n)
            .put("price", BigDecimal.valueOf(cents, 2));
        BigDecimal value = BigDecimal.valueOf((n * cents + 20) / 40 - 10L * rebate, 1);
        lines.add(new Line(country.isEmpty() ? "none" : country, time, value));
      }
      orders.add(order.toString());
    }
    return orders;
  }

  private String name(Aggregation aggregation) {
    return type + "_" + aggregation.label();
  }
}
