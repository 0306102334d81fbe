package dev.tally.it.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.it.Stack;
import dev.tally.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Uses a stack in every way that leaves something stored, and knows what its totals must be. It
 * speaks only what the first release understood.
 */
final class Customer {
  static final String REJECTS = "/v1/rejected?limit=1000";

  /** The questions whose answers no ride changes. */
  static final List<String> RECORDS = List.of("/v1/counters", "/v1/history?limit=100", REJECTS);

  /** An estimate, so only another release can say what it must be. */
  static final String VISITORS = "/v1/count?key=visitors:all&fromTime=2024-01-01&toTime=2026-01-01";

  /** Too many to be kept one by one, so their buckets hold a sketch. */
  static final int VISITOR_COUNT = 1_000;

  private static final String EVERY_OPERATOR =
      """
      [{"field": "kind", "op": "ne", "value": "pool"}, {"field": "fare", "op": "gte", "value": 5.50},
       {"field": "kind", "op": "eq", "value": "solo"}, {"field": "fare", "op": "lt", "value": 1e3},
       {"field": "rider", "op": "gt", "value": -1}, {"field": "rider", "op": "lte", "value": "100"},
       {"field": "kind", "op": "in", "value": ["solo", 7, true]},
       {"field": "city", "op": "notIn", "value": ["Århus"]},
       {"field": "kind", "op": "prefix", "value": "s"},
       {"field": "tip", "op": "exists", "value": false}]
      """;

  private final Stack tally;
  private final Map<String, RideCounter> counters = new LinkedHashMap<>();
  private final List<Ride> sent = new ArrayList<>();

  Customer(Stack tally) {
    this.tally = tally;
  }

  /** Leaves counters in every state, this many rides counted, and a reject of each kind. */
  void settleIn(int rides) throws Exception {
    for (String aggregation : List.of("count", "sum", "min", "max", "avg", "latest", "distinct")) {
      create(track(aggregation, aggregation, ride -> true));
    }
    Predicate<Ride> dearAndAlone =
        ride -> ride.kind().equals("solo") && ride.fare().compareTo(new BigDecimal("5.5")) >= 0;
    create(track("filtered", "sum", dearAndAlone).set("filter", json(EVERY_OPERATOR)));
    create(track("resting", "count", ride -> true));
    create(
        json(
            """
            {"name": "recent", "template": "recent:all", "eventType": "ping", "retentionDays": 30}
            """));
    create(
        json(
            "{\"name\": \"visitors\", \"template\": \"visitors:all\", \"aggregation\": \"distinct\"}"));
    create(track("deleted", "count", ride -> true));
    tally.awaitStatus("deleted", "active");

    send(Ride.numbered(0, rides / 2));
    sendVisitors(0, VISITOR_COUNT);
    publishUnusableEvents();
    tally.drain();

    pause("resting", true);
    tally.http("DELETE", "/v1/counters/deleted", "").ok();
    counters.remove("deleted");
    String edit = "{\"description\": \"Fares in €, \\\"net\\\"\\n🚕\", \"cacheMillis\": 1000}";
    tally.http("PATCH", "/v1/counters/sum", edit).ok();
    tally.sql(
        "INSERT INTO counters (name, template, `filter`) VALUES ('broken', 'broken:{a}', '[')");
    tally.sql("UPDATE counters SET aggregation = 'max' WHERE name = 'min'");
    tally.awaitStatus("min", "invalid");
    backfill("backfilled");

    send(Ride.numbered(rides / 2, rides));
    tally.drain();
  }

  /** Defines a sum in plain SQL, and waits until it has counted all that Kafka holds. */
  void backfill(String name) throws Exception {
    track(name, "sum", ride -> true);
    counters.get(name).take(sent);
    tally.sql(
        "INSERT INTO counters (name, template, event_type, aggregation, value_field, backfill)"
            + " VALUES (?, ?, 'ride', 'sum', 'fare', TRUE)",
        name,
        name + ":{city}");
    tally.awaitStatus(name, "active");
  }

  void pause(String name, boolean paused) throws Exception {
    tally.http("PATCH", "/v1/counters/" + name, "{\"paused\": " + paused + "}").ok();
    tally.awaitStatus(name, paused ? "paused" : "active");
    counters.get(name).pause(paused);
  }

  void send(List<Ride> rides) throws IOException {
    post("", String.join("\n", rides.stream().map(Ride::toJson).toList()));
    note(rides);
  }

  /** Sends the three rides from this number on, each in one of the ingest route's other forms. */
  void sendInOtherForms(int number) throws IOException {
    Ride binary = new Ride(number, Ride.ODD_CITY);
    Answers.send(
        request("", "{" + binary.fields() + "}")
            .headers("ce-specversion", "1.0", "ce-type", "ride", "ce-source", "app")
            .headers("ce-id", "b-" + number, "ce-time", binary.time().toString()));
    note(List.of(binary));

    Ride confined = new Ride(number + 1, Ride.ODD_CITY);
    post("?counter=count", confined.toJson());
    counters.get("count").take(List.of(confined));

    Ride direct = new Ride(number + 2, "Oslo");
    post(
        "",
        "{\"key\": \"sum:Oslo\", \"id\": \"d-%s\", \"time\": %s, \"value\": %s}"
            .formatted(number, direct.time().getEpochSecond(), direct.fare()));
    counters.get("sum").take(List.of(direct));
  }

  void sendVisitors(int from, int to) throws IOException {
    String event = "{\"key\": \"visitors:all\", \"time\": \"" + Ride.FROM + "\", \"value\": %s}";
    post("", String.join("\n", IntStream.range(from, to).mapToObj(event::formatted).toList()));
  }

  /** What the counters of rides must answer once all that was sent is counted. */
  Answers totals() {
    Answers expected = new Answers();
    counters.values().forEach(counter -> counter.addTo(expected));
    return expected;
  }

  String service() {
    return tally.endpoints().required("http").asText();
  }

  /** Straight to Kafka, since the ingest route refuses some of them. */
  private void publishUnusableEvents() throws Exception {
    tally.publish(
        List.of(
            "not an event",
            "{\"type\": \"ride\", \"time\": \"été\"}",
            "{\"type\": \"ping\", \"time\": \"2001-01-01\"}",
            "{\"key\": \"nobody:1\"}",
            "{\"key\": \"sum:Oslo\", \"value\": \"many\"}",
            "{\"type\": \"ride\", \"time\": \"2025-01-01\", \"kind\": \"pool\"}",
            "{\"padding\": \"" + "x".repeat(1 << 20) + "\"}"));
  }

  private void note(List<Ride> rides) {
    sent.addAll(rides);
    counters.values().forEach(counter -> counter.take(rides));
  }

  private ObjectNode track(String name, String aggregation, Predicate<Ride> filter) {
    counters.put(name, new RideCounter(name, aggregation, filter));
    return counters.get(name).definition();
  }

  private void create(JsonNode counter) throws Exception {
    tally.http("POST", "/v1/counters", counter.toString()).ok();
  }

  private void post(String query, String events) throws IOException {
    Answers.send(request(query, events));
  }

  private HttpRequest.Builder request(String query, String body) {
    return HttpRequest.newBuilder(URI.create(service() + "/v1/events" + query))
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  private static JsonNode json(String text) throws IOException {
    return Json.MAPPER.readTree(text);
  }
}
