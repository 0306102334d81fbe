package dev.tally.it.billing;

import static dev.tally.it.Stack.await;
import static dev.tally.it.billing.Account.range;
import static dev.tally.it.billing.Account.unix;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;

/** G9, one case at a time, and what became of the events. */
final class LineChecks {
  /** More than a quarter hour's first two partitions of lines hold. */
  private static final int HOT_LINES = 72_000;

  private LineChecks() {}

  static void order(Account a) throws Exception {
    String counter = a.define("sum", "");
    ObjectNode[] records = {
      a.voidOf("voidFirst"),
      a.use("voidFirst", "acme", "03-01", 1),
      a.amend("amendFirst", "acme", "03-02", 20),
      a.use("amendFirst", "acme", "03-02", 2),
      a.use("same", "acme", "03-03", 3),
      a.amend("same", "acme", "03-03", 3),
      a.use("twin", "acme", "03-04", 4).put("source", "east"),
      a.use("twin", "acme", "03-05", 5).put("source", "west"),
      a.voidOf("twin").put("source", "east"),
      a.use("moved", "acme", "03-06", 6),
      a.amend("moved", "zeta", "04-06", 60)
    };
    a.post(records);
    a.post(records);
    assertThat(a.lines(counter + ":acme", ""))
        .containsExactly(
            "03-02 amendFirst amend 20",
            "03-03 same event 3",
            "03-04 twin event 4",
            "03-04 twin void -4",
            "03-05 twin event 5",
            "03-06 moved event 6",
            "03-06 moved void -6");
    assertThat(a.count(counter + ":acme", "")).isEqualTo("28");
    assertThat(a.rejects(counter)).containsOnly("voidFirst unknown_event");

    // An unusable amend takes nothing back, and one after a void counts.
    a.post(
        a.amend("moved", "zeta", "04-06", 0).put("v", "many"),
        a.amend("voidFirst", "zeta", "04-07", 10));
    assertThat(a.lines(counter + ":zeta", ""))
        .containsExactly("04-06 moved amend 60", "04-07 voidFirst amend 10");
    assertThat(a.rejects(counter)).contains("moved bad_field");
  }

  static void each(Account a) throws Exception {
    String counter = a.define("sum", "'each': 'items', 'template': 'NAME:{sku}'");
    a.post(
        items(a.use("a", "acme", "03-10", 0), "tea", 1, "tea", 1, "cup", 4),
        items(a.use("b", "acme", "03-11", 0), "tea", 10, "pot", 20),
        items(a.use("c", "acme", "03-12", 0), "cup", 100));
    ObjectNode fewer = items(a.amend("a", "acme", "03-13", 0), "tea", 3, "pot", 5);
    a.post(fewer, fewer, a.voidOf("b"), items(a.amend("c", "acme", "03-12", 0)));

    assertThat(a.lines(counter + ":tea", ""))
        .containsExactly(
            "03-10 a event 1",
            "03-10 a event 1",
            "03-10 a void -1",
            "03-10 a void -1",
            "03-11 b event 10",
            "03-11 b void -10",
            "03-13 a amend 3");
    assertThat(a.count(counter + ":tea", "")).isEqualTo("3");
    assertThat(a.count(counter + ":pot", "")).isEqualTo("5");
    assertThat(a.count(counter + ":cup", "")).as("after an amend with no items").isEqualTo("0");
  }

  private static ObjectNode items(ObjectNode event, Object... skusAndValues) {
    ArrayNode items = event.putArray("items");
    for (int i = 0; i < skusAndValues.length; i += 2) {
      items.addObject().put("sku", (String) skusAndValues[i]).put("v", (int) skusAndValues[i + 1]);
    }
    return event;
  }

  static void average(Account a) throws Exception {
    String counter = a.define("avg", "'aggregation': 'avg'");
    a.post(
        a.use("a", "acme", "03-10", 10),
        a.use("b", "acme", "03-10", 20),
        a.use("c", "acme", "03-11", 900),
        a.use("d", "zeta", "03-11", 7),
        a.use("e", "beta", "03-11", 1));
    a.post(a.voidOf("c"), a.amend("b", "acme", "03-12", 25), a.voidOf("d"));

    assertThat(a.count(counter + ":acme", "")).isEqualTo("17.5");
    assertThat(a.count(counter + ":zeta", "")).isEqualTo("null");
    assertThat(values(a, "/v1/series?step=1d&key=" + counter + ":acme" + range("03-10", "03-13")))
        .containsExactly("10", "null", "25");
    assertThat(values(a, "/v1/totals?counter=" + counter)).containsExactly("12");
    assertThat(values(a, "/v1/top?counter=" + counter)).containsExactly("17.5", "1");
  }

  static void cancelled(Account a) throws Exception {
    String counter = a.define("sum", "");
    a.post(
        a.use("a", "gone", "03-10", 10),
        a.use("b", "moved", "03-10", 20),
        a.use("c", "even", "03-10", 5),
        a.use("d", "even", "03-11", -5));
    a.post(a.voidOf("a"), a.amend("b", "kept", "03-10", 20));

    // Events that add up to nothing are still events.
    for (String range : List.of("", range("03-01", "04-01"))) {
      assertThat(a.get("/v1/top?counter=" + counter + range).findValuesAsText(a.type))
          .containsExactly("kept", "even");
      String totals = "/v1/totals?groupBy=" + a.type + "&counter=" + counter + range;
      assertThat(a.get(totals).findValuesAsText(a.type)).containsExactly("even", "kept");
      assertThat(a.get(totals + "&step=1d").findValuesAsText(a.type))
          .containsExactly("even", "even", "kept");
    }
    assertThat(a.lines(counter + ":gone", ""))
        .containsExactly("03-10 a event 10", "03-10 a void -10");
  }

  static void activity(Account a) throws Exception {
    String counter = a.define("sum", "'filter': [{'field': 'v', 'op': 'ne', 'value': 0}]");
    a.close(counter, "03-01");
    a.post(
        a.use("a", "acme", "03-10", 1),
        a.use("b", "acme", "03-10", 1),
        a.use("c", "acme", "03-10", 1),
        a.use("d", "acme", "03-10", 1),
        a.use("", "acme", "03-10", 1),
        a.use("a", "acme", "03-10", 1),
        a.use("a", "acme", "03-10", 2),
        a.use("free", "acme", "03-10", 0),
        a.use("nobody", "", "03-10", 1),
        a.use("late", "acme", "02-10", 1),
        a.use("", "acme", "02-10", 1),
        a.voidOf("unknown"),
        Json.object().put("type", a.type + "_typo"));

    await("the activity")
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () -> {
              JsonNode all = a.get("/v1/activity");
              JsonNode one = a.get("/v1/counters/" + counter + "/activity");
              for (JsonNode activity : List.of(one, all.path("counters").path(counter))) {
                assertThat(List.of("counted", "repeated", "filtered", "rejected"))
                    .map(outcome -> activity.path(outcome).asInt(-1))
                    .containsExactly(5, 2, 1, 4);
              }
              assertThat(all.required("unmatched"))
                  .contains(Json.object().put("type", a.type + "_typo").put("events", 1));
              assertThat(one.path("since").asLong()).isBetween(1L, Instant.now().getEpochSecond());
            });
  }

  /** The times are out of order, so every second has lines in each of the partitions. */
  static void hotKey(Account a) throws Exception {
    String counter = a.define("sum", "");
    String key = counter + ":acme";
    long quarter = unix("03-10") + 900;
    List<String> events = new ArrayList<>();
    for (int i = 1; i <= HOT_LINES; i++) {
      events.add(a.use("h" + i, "acme", "03-10", i).put("time", quarter + i * 7 % 900).toString());
    }
    a.tally.publish(events);
    a.post(a.use("before", "acme", "03-10", 0), a.use("after", "acme", "03-11", 0));
    a.post(a.voidOf("h1"));

    List<BilledLine> lines = BilledLine.list(a.tally, key, "");
    long sum = HOT_LINES * (HOT_LINES + 1L) / 2 - 1;
    assertThat(lines.size()).isEqualTo(HOT_LINES + 3).isEqualTo(new HashSet<>(lines).size());
    assertThat(lines).isSortedAccordingTo(Comparator.comparingLong(BilledLine::time));
    assertThat(BilledLine.sum(lines, quarter, quarter + 900).longValueExact()).isEqualTo(sum);
    assertThat(a.count(key, "")).isEqualTo(Long.toString(sum));

    List<String> csv = a.tally.fetch("/v1/lines?format=csv&key=" + key).body().lines().toList();
    assertThat(csv.get(0)).isEqualTo("time,id,source,value,kind,eventTime");
    assertThat(csv.size()).isEqualTo(lines.size() + 1);
    for (int i = 0; i < lines.size(); i++) {
      BilledLine line = lines.get(i);
      assertThat(csv.get(i + 1))
          .contains("," + line.id() + ",," + line.value().toPlainString() + "," + line.kind());
    }

    try (var store = new StoredKeys(a, counter)) {
      assertThat(store.in("lines")).containsExactly("acme");
      assertThat(a.erase(a.erasureOf("acme"))).isEqualTo(1);
      assertThat(store.in("lines")).isEmpty();
    }
  }

  private static List<String> values(Account a, String path) throws Exception {
    return a.get(path).findValues("value").stream().map(Account::number).toList();
  }
}
