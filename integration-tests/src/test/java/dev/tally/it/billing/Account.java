package dev.tally.it.billing;

import static dev.tally.it.Stack.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import dev.tally.json.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One check's corner of the shared stack. It has an event type of its own, which is also the name
 * of the customer's field, so that an erasure meets no other check's keys. Dates are of 2025, and
 * are written {@code 03-14}.
 */
final class Account {
  final Stack tally;
  final String type = Servers.uniqueName("use");

  Account(Stack tally) {
    this.tally = tally;
  }

  static long unix(String date) {
    return Instant.parse("2025-" + date + "T00:00:00Z").getEpochSecond();
  }

  static String range(String from, String to) {
    return "&fromTime=" + unix(from) + "&toTime=" + unix(to);
  }

  /** An itemized sum of {@code v} by customer, unless the JSON members say otherwise. */
  String define(String suffix, String members) throws IOException, InterruptedException {
    String name = type + "_" + suffix;
    ObjectNode counter = Json.object().put("name", name).put("eventType", type);
    counter.put("template", name + ":{" + type + "}").put("itemized", true);
    counter.put("aggregation", "sum").put("valueField", "v");
    String given = members.replace('\'', '"').replace("NAME", name).replace("CUSTOMER", type);
    counter.setAll((ObjectNode) Json.MAPPER.readTree("{" + given + "}"));
    tally.define(counter.toString());
    return name;
  }

  /** An empty id is none. */
  ObjectNode use(String id, String customer, String date, int value) {
    ObjectNode event = Json.object().put("type", type).put("id", id.isEmpty() ? null : id);
    return event.put(type, customer).put("time", unix(date)).put("v", value);
  }

  ObjectNode amend(String id, String customer, String date, int value) {
    return use(id, customer, date, value).put("tallyaction", "amend");
  }

  ObjectNode voidOf(String id) {
    return Json.object().put("type", type).put("id", id).put("tallyaction", "void");
  }

  /** Returns once they are stored. */
  void post(ObjectNode... events) throws IOException, InterruptedException {
    String body = Json.MAPPER.createArrayNode().addAll(List.of(events)).toString();
    Stack.Answer answer = tally.http("POST", "/v1/events?wait=true", body);
    assertThat(answer.status()).as("the status that came with %s", answer.body()).isEqualTo(200);
  }

  Stack.Answer askToClose(String counter, String before, boolean reopen)
      throws IOException, InterruptedException {
    ObjectNode request = Json.object().put("before", before).put("reopen", reopen);
    return tally.http("POST", "/v1/counters/" + counter + "/close", request.toString());
  }

  void close(String counter, String date) throws IOException, InterruptedException {
    Stack.Answer answer = askToClose(counter, "2025-" + date, false);
    assertThat(answer.status()).as("the status that came with %s", answer.body()).isEqualTo(200);
    assertThat(answer.body().path("closedBefore").asLong()).isEqualTo(unix(date));
  }

  ObjectNode erasureOf(String customer) {
    ObjectNode request = Json.object();
    request.putObject("dimensions").put(type, customer);
    return request;
  }

  /** Gives the number of keys, once it is done. */
  int erase(ObjectNode request) throws IOException, InterruptedException {
    Stack.Answer answer = tally.http("POST", "/v1/erasures", request.toString());
    assertThat(answer.status()).as("the status that came with %s", answer.body()).isEqualTo(202);
    return await("the erasure to be done")
        .until(
            () -> get("/v1/erasures/" + answer.body().required("id")),
            erasure -> erasure.path("state").asText().equals("done"))
        .required("keys")
        .asInt();
  }

  JsonNode get(String path) throws IOException, InterruptedException {
    return tally.get(path).ok();
  }

  /** The value, and the word {@code final} if it is. */
  String count(String key, String range) throws IOException, InterruptedException {
    JsonNode answer = get("/v1/count?key=" + key + range);
    return number(answer.required("value")) + (answer.path("final").asBoolean() ? " final" : "");
  }

  /** Each as its date, id, kind and value, and for one that was carried, the event's own date. */
  List<String> lines(String key, String range) throws IOException, InterruptedException {
    List<BilledLine> lines = BilledLine.list(tally, key, range);
    assertThat(lines).isSortedAccordingTo(Comparator.comparingLong(BilledLine::time));
    return lines.stream().map(Account::describe).toList();
  }

  List<String> keys(String counter) throws IOException, InterruptedException {
    return get("/v1/keys?counter=" + counter).required("keys").findValuesAsText("key").stream()
        .map(key -> key.substring(counter.length() + 1))
        .toList();
  }

  /** The id and code of each record that the counter has rejected. */
  List<String> rejects(String counter) throws IOException, InterruptedException {
    Map<String, String> byOrigin = new HashMap<>();
    for (JsonNode reject : get("/v1/rejected?counter=" + counter).required("rejected")) {
      String id = Json.MAPPER.readTree(reject.required("event").asText()).path("id").asText("-");
      byOrigin.put(reject.required("origin").asText(), id + " " + reject.required("code").asText());
    }
    return byOrigin.values().stream().sorted().toList();
  }

  static String number(JsonNode value) {
    return value.isNull() ? "null" : value.decimalValue().stripTrailingZeros().toPlainString();
  }

  private static String describe(BilledLine line) {
    String id = line.id().isEmpty() ? "-" : line.id();
    return String.join(" ", date(line.time()), id, line.kind(), line.value().toPlainString())
        + (line.eventTime() == line.time() ? "" : " from " + date(line.eventTime()));
  }

  private static String date(long time) {
    return Instant.ofEpochSecond(time).toString().replace("2025-", "").replace("T00:00:00Z", "");
  }
}
