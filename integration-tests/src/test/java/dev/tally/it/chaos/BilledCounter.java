package dev.tally.it.chaos;

import static dev.tally.it.Stack.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.it.Stack;
import dev.tally.it.billing.BilledLine;
import dev.tally.it.chaos.BillingLoad.Sent;
import dev.tally.it.chaos.BillingOracle.Rules;
import dev.tally.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One counter of a {@link BillingRun}: what was asked of it, and the checks of what it answers. */
final class BilledCounter {
  private final String name;
  private final Stack tally;
  private final String type;
  private final Rules rules;
  private final List<Span> closings = new CopyOnWriteArrayList<>();
  private final Map<Integer, Map<String, BigDecimal>> finalTotals = new ConcurrentHashMap<>();

  BilledCounter(Stack tally, String type, Rules rules) throws IOException, InterruptedException {
    this.tally = tally;
    this.type = type;
    this.rules = rules;
    name = type + "_" + rules.name().toLowerCase(Locale.ROOT);
    ObjectNode counter = Json.object().put("name", name).put("eventType", type);
    counter
        .put("template", name + ":{region}:{" + type + "}" + (rules == Rules.PLAIN ? ":{v}" : ""))
        .put("aggregation", "sum")
        .put("valueField", "v")
        .put("itemized", rules != Rules.PLAIN)
        .put("late", rules == Rules.CARRY ? "carry" : "reject");
    tally.define(counter.toString());
  }

  /** Asks, and asks again through every failure, until the round's period is final. */
  void close(int round) {
    Span closing = new Span();
    closings.add(closing);
    String request =
        "{\"before\": \"%s\"}".formatted(Instant.ofEpochSecond(BillingLoad.edge(round)));
    await(name + " to close")
        .until(
            () -> {
              Stack.Answer answer = tally.http("POST", "/v1/counters/" + name + "/close", request);
              answer.okOnceAvailable();
              return answer.status() == 200;
            });
    closing.end();
    await("the closed period's totals").until(() -> watchFinal(round));
  }

  /** The latest period, where an early {@code final} would show, and one other. */
  void watchFinal(Random random) throws IOException, InterruptedException {
    int rounds = closings.size();
    if (rounds > 0) {
      watchFinal(rounds - 1);
      watchFinal(random.nextInt(rounds));
    }
  }

  /**
   * G10: once a range was final, it stays so with the same totals. {@link #audit} then shows that
   * they are the right ones. Gives whether it is final.
   */
  private boolean watchFinal(int round) throws IOException, InterruptedException {
    boolean wasFinal = closings.get(round).hasEnded() || finalTotals.containsKey(round);
    StringBuilder query = new StringBuilder("/v1/totals?counter=" + name);
    query
        .append("&groupBy=region,")
        .append(type)
        .append("&toTime=")
        .append(BillingLoad.edge(round));
    BillingLoad.STAYING.forEach(customer -> query.append("&dim." + type + "=" + customer));
    JsonNode answer = tally.get(query.toString()).okOnceAvailable();
    if (!answer.path("final").asBoolean()) {
      assertThat(wasFinal).as("%s was final, and is not in %s", query, answer).isFalse();
      return false;
    }
    Map<String, BigDecimal> totals = new HashMap<>();
    for (JsonNode row : answer.required("rows")) {
      totals.put(key(row), row.required("value").decimalValue().stripTrailingZeros());
    }
    assertThat(totals).as("%s", query).isEqualTo(finalTotals.computeIfAbsent(round, r -> totals));
    return true;
  }

  /** G11: no line of the customer has a value that only the erased records had. */
  void watchErased(String customer, Supplier<Set<BigDecimal>> erasedValues)
      throws IOException, InterruptedException {
    List<BilledLine> lines = lines(List.of(customer));
    // Only now, since an amend that was sent during the read may count such a value anew.
    Set<BigDecimal> erased = erasedValues.get();
    assertThat(lines)
        .as("the lines of %s in %s, who was erased", customer, name)
        .noneMatch(line -> erased.contains(line.value().abs()));
  }

  /** With nothing under way, compares every line with the records. Gives the number of lines. */
  int audit(BillingLoad load, Map<String, Span> erasures, Random random) {
    List<BilledLine> lines = await("the lines").until(() -> lines(load.customers()), all -> true);
    compareWithRecords(lines, load, new BillingOracle(name, rules, closings, erasures));
    for (int round = 0; round < closings.size(); round++) {
      int closed = round;
      await("the closed period's totals").until(() -> watchFinal(closed));
    }
    if (rules != Rules.PLAIN) {
      Map<String, List<BilledLine>> byKey =
          lines.stream().collect(Collectors.groupingBy(BilledLine::key));
      assertThat(read("/v1/keys?limit=1000&counter=" + name).findValuesAsText("key"))
          .containsExactlyInAnyOrderElementsOf(byKey.keySet());
      byKey.forEach((key, ofKey) -> compareWithTotals(key, ofKey, random));
    }
    return lines.size();
  }

  private void compareWithRecords(List<BilledLine> lines, BillingLoad load, BillingOracle oracle) {
    List<List<Sent>> histories = load.histories();
    Map<BigDecimal, Integer> historyOfValue = new HashMap<>();
    for (int i = 0; i < histories.size(); i++) {
      for (Sent sent : histories.get(i)) {
        historyOfValue.put(sent.usage().value(), i);
      }
    }
    Map<Integer, List<BilledLine>> found =
        lines.stream()
            .sorted(BillingOracle.ORDER)
            .collect(
                Collectors.groupingBy(line -> historyOfValue.getOrDefault(line.value().abs(), -1)));
    assertThat(found.get(-1)).as("lines of %s with values that were never sent", name).isNull();
    for (int i = 0; i < histories.size(); i++) {
      assertThat(found.getOrDefault(i, List.of()))
          .as("the lines of %s, under %s", histories.get(i), oracle)
          .isIn(oracle.outcomes(histories.get(i)));
    }
  }

  /** G9: the lines add up over all time, and over ranges that are read from every grain. */
  private void compareWithTotals(String key, List<BilledLine> lines, Random random) {
    assertThat(lines).isSortedAccordingTo(Comparator.comparingLong(BilledLine::time));
    for (int i = 0; i < 8; i++) {
      long from = i == 0 ? 0 : lines.get(random.nextInt(lines.size())).time() / 900 * 900;
      long to = i == 0 ? BillingLoad.edge(closings.size() + 2) : from + 900L * random.nextInt(200);
      String query = "/v1/count?key=%s&fromTime=%s&toTime=%s".formatted(key, from, to);
      assertThat(read(query).required("value").decimalValue())
          .as(query)
          .isEqualByComparingTo(BilledLine.sum(lines, from, to));
    }
  }

  private List<BilledLine> lines(List<String> customers) throws IOException, InterruptedException {
    List<BilledLine> lines = new ArrayList<>();
    for (String region : BillingLoad.REGIONS) {
      for (String customer : customers) {
        lines.addAll(
            rules == Rules.PLAIN
                ? buckets(region, customer)
                : BilledLine.list(tally, name + ":" + region + ":" + customer, ""));
      }
    }
    return lines;
  }

  private List<BilledLine> buckets(String region, String customer)
      throws IOException, InterruptedException {
    String query =
        "/v1/totals?step=15m&counter=%1$s&groupBy=region,%2$s,v&dim.region=%3$s&dim.%2$s=%4$s"
            .formatted(name, type, region, customer);
    List<BilledLine> buckets = new ArrayList<>();
    for (JsonNode row : tally.get(query).okOnceAvailable().required("rows")) {
      BigDecimal value = row.required("value").decimalValue();
      assertThat(value).as("%s", row).isEqualByComparingTo(row.at("/dimensions/v").asText());
      buckets.add(BillingOracle.bucket(key(row), row.required("time").asLong(), value));
    }
    return buckets;
  }

  private String key(JsonNode row) {
    JsonNode dimensions = row.required("dimensions");
    return name + ":" + dimensions.path("region").asText() + ":" + dimensions.path(type).asText();
  }

  private JsonNode read(String path) {
    return await(path).until(() -> tally.get(path).okOnceAvailable(), answer -> true);
  }
}
