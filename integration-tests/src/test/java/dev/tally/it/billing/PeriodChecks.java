package dev.tally.it.billing;

import static dev.tally.it.billing.Account.range;
import static dev.tally.it.billing.Account.unix;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.util.ArrayList;
import java.util.List;

/** G10, one case at a time. */
final class PeriodChecks {
  private static final String MARCH = range("03-01", "04-01");
  private static final String APRIL = range("04-01", "05-01");

  private PeriodChecks() {}

  static void reject(Account a) throws Exception {
    String itemized = a.define("itemized", "");
    String plain = a.define("plain", "'itemized': false");
    closeMarchAndGoOn(a, itemized, plain);

    assertThat(a.lines(itemized + ":acme", ""))
        .containsExactly(
            "03-10 out event 100",
            "03-11 again event 30",
            "03-12 voided event 5",
            "04-10 in event 7");
    assertThat(a.count(itemized + ":acme", MARCH)).isEqualTo("135 final");
    assertThat(a.count(plain + ":acme", MARCH)).isEqualTo("135 final");
    assertThat(a.rejects(itemized))
        .containsExactly("- closed", "in closed", "late closed", "out closed", "voided closed");
    assertThat(a.rejects(plain))
        .containsExactly(
            "- closed",
            "in not_itemized",
            "late closed",
            "out not_itemized",
            "voided not_itemized");

    // What was rejected has spent no id, and has left the event that it meant as it was.
    a.post(a.use("late", "acme", "04-01", 8), a.voidOf("in"));
    assertThat(a.lines(itemized + ":acme", APRIL))
        .containsExactly("04-01 late event 8", "04-10 in event 7", "04-10 in void -7");
    assertThat(a.count(plain + ":acme", APRIL)).isEqualTo("15");
  }

  static void carry(Account a) throws Exception {
    String counter = a.define("itemized", "'late': 'carry'");
    String plain = a.define("plain", "'late': 'carry', 'itemized': false");
    String key = counter + ":acme";
    closeMarchAndGoOn(a, counter, plain);
    a.post(corrections(a));

    assertThat(a.count(key, MARCH)).isEqualTo("135 final");
    assertThat(a.lines(key, APRIL))
        .containsExactlyInAnyOrder(
            "04-01 out void -100 from 03-10",
            "04-01 in amend 6 from 03-02",
            "04-01 voided void -5 from 03-12",
            "04-01 late event 8 from 03-03",
            "04-01 - event 2 from 03-04",
            "04-05 out amend 90",
            "04-10 in event 7",
            "04-10 in void -7");
    assertThat(a.rejects(counter)).isEmpty();
    assertThat(a.count(plain + ":acme", MARCH)).isEqualTo("135 final");
    assertThat(a.count(plain + ":acme", range("04-01", "04-02"))).isEqualTo("10");

    // It was billed in April, so its credit is carried out of April.
    a.close(counter, "05-01");
    a.post(a.voidOf("late"));
    assertThat(a.count(key, APRIL)).isEqualTo("1 final");
    assertThat(a.lines(key, range("05-01", "06-01")))
        .containsExactly("05-01 late void -8 from 03-03");
    assertThat(
            a.get("/v1/totals?groupBy=" + a.type + "&counter=" + counter + range("05-01", "06-01"))
                .findValues("value"))
        .as("a month that has only a credit")
        .map(Account::number)
        .containsExactly("-8");
  }

  private static void closeMarchAndGoOn(Account a, String... counters) throws Exception {
    a.post(
        a.use("out", "acme", "03-10", 100),
        a.use("again", "acme", "03-11", 30),
        a.use("voided", "acme", "03-12", 5),
        a.use("in", "acme", "04-10", 7));
    for (String counter : counters) {
      a.close(counter, "04-01");
    }
    a.tally.http("POST", "/v1/events", a.use("", "acme", "03-04", 2).toString()).ok();
    a.post(corrections(a));
  }

  private static ObjectNode[] corrections(Account a) {
    return new ObjectNode[] {
      a.amend("out", "acme", "04-05", 90),
      a.amend("in", "acme", "03-02", 6),
      a.use("again", "acme", "03-11", 30),
      a.voidOf("voided"),
      a.use("late", "acme", "03-03", 8)
    };
  }

  static void reopen(Account a) throws Exception {
    String counter = a.define("sum", "");
    String key = counter + ":acme";
    a.post(a.use("a", "acme", "03-10", 100), a.use("b", "acme", "03-11", 20));
    a.close(counter, "04-01");
    a.post(a.use("late", "acme", "03-12", 3));
    a.close(counter, "04-01");
    assertThat(a.askToClose(counter, "2025-03-01", false).status()).isEqualTo(409);
    assertThat(a.askToClose(counter, "2025-04-01T00:05Z", false).status()).isEqualTo(400);
    assertThat(a.askToClose(counter, "2999-01-01", false).status()).isEqualTo(400);
    String edit = "{\"closedBefore\": null, \"description\": \"edited\"}";
    assertThat(
            a.tally
                .http("PATCH", "/v1/counters/" + counter, edit)
                .ok()
                .path("closedBefore")
                .asLong())
        .isEqualTo(unix("04-01"));
    assertThat(a.count(key, MARCH)).isEqualTo("120 final");

    assertThat(a.askToClose(counter, "2025-03-01", true).status()).isEqualTo(200);
    assertThat(a.count(key, MARCH)).isEqualTo("120");
    assertThat(a.count(key, range("02-01", "03-01"))).isEqualTo("0 final");
    a.post(a.use("late", "acme", "03-12", 3), a.voidOf("b"), a.use("older", "acme", "02-12", 4));
    assertThat(a.count(key, MARCH)).isEqualTo("103");

    a.close(counter, "04-01");
    a.post(a.voidOf("a"));
    assertThat(a.count(key, range("02-01", "04-01"))).isEqualTo("103 final");
    assertThat(a.rejects(counter)).containsExactly("a closed", "late closed", "older closed");
  }

  static void finalAnswers(Account a) throws Exception {
    String counter = a.define("sum", "");
    a.post(a.use("a", "acme", "03-10", 100));
    String from = "&fromTime=" + unix("03-01");
    assertFinal(a, counter, MARCH, false);
    a.close(counter, "04-01");
    assertFinal(a, counter, MARCH, true);
    assertFinal(a, counter, "&toTime=" + unix("03-20"), true);
    assertFinal(a, counter, from + "&toTime=" + (unix("04-01") + 900), false);
    assertFinal(a, counter, from, false);

    String query = "{\"key\": \"%s:%s\", \"toTime\": \"%s\"}";
    String batch =
        String.join(
            ",",
            query.formatted(counter, "acme", "2025-04-01"),
            query.formatted(counter, "acme", "2025-04-02"),
            query.formatted(counter, "nobody", "2025-04-01"));
    assertThat(
            a.tally
                .http("POST", "/v1/counts", "{\"queries\": [" + batch + "]}")
                .ok()
                .get("results"))
        .map(result -> result.path("final").asBoolean())
        .containsExactly(true, false, true);
  }

  private static void assertFinal(Account a, String counter, String range, boolean isFinal)
      throws Exception {
    String ofKey = "?key=" + counter + ":acme" + range;
    String ofCounter = "?counter=" + counter + range;
    List<String> withCsv =
        List.of(
            "/v1/series" + ofKey + "&step=1d",
            "/v1/lines" + ofKey,
            "/v1/totals" + ofCounter,
            "/v1/totals" + ofCounter + "&groupBy=" + a.type,
            "/v1/totals" + ofCounter + "&step=1d",
            "/v1/totals" + ofCounter + "&top=1&groupBy=" + a.type);
    for (String path : withCsv) {
      var csv = a.tally.fetch(path + "&format=csv");
      assertThat(csv.statusCode()).as(path).isEqualTo(200);
      assertThat(csv.headers().allValues("Tally-Final"))
          .as(path)
          .isEqualTo(isFinal ? List.of("true") : List.of());
    }
    List<String> paths = new ArrayList<>(List.of("/v1/count" + ofKey, "/v1/top" + ofCounter));
    paths.addAll(withCsv);
    for (String path : paths) {
      assertThat(a.get(path).path("final").asText()).as(path).isEqualTo(isFinal ? "true" : "");
    }
  }

  static void cached(Account a) throws Exception {
    String counter = a.define("sum", "'cacheMillis': 60000, 'itemized': false");
    String path = "/v1/count?key=" + counter + ":acme" + MARCH;
    a.post(a.use("a", "acme", "03-10", 100));
    assertThat(cachedAnswer(a, path)).isEqualTo("100 false");
    a.post(a.use("b", "acme", "03-10", 20));
    a.close(counter, "04-01");
    assertThat(cachedAnswer(a, path)).isEqualTo("120 true");

    // While the period is open again, the total may be as old as the cache allows.
    a.askToClose(counter, "2025-03-01", true).ok();
    assertThat(cachedAnswer(a, path)).isIn("100 false", "120 false");
    a.post(a.use("c", "acme", "03-10", 3));
    a.close(counter, "04-01");
    assertThat(cachedAnswer(a, path)).isEqualTo("123 true");
  }

  private static String cachedAnswer(Account a, String path) throws Exception {
    JsonNode answer = Json.MAPPER.readTree(a.tally.fetch(path).body());
    return Account.number(answer.required("value")) + " " + answer.path("final").asBoolean();
  }

  static void backfill(Account a) throws Exception {
    a.post(
        a.use("old", "acme", "03-10", 100),
        a.use("", "acme", "03-11", 50),
        a.use("open", "acme", "04-10", 7));
    String before = a.define("before", "'backfill': true");
    String after = a.define("after", "'late': 'carry'");
    a.post(a.use("live", "acme", "03-12", 3));
    a.close(before, "04-01");
    a.close(after, "04-01");
    assertThat(a.count(before + ":acme", MARCH)).isEqualTo("153 final");
    assertThat(a.count(after + ":acme", MARCH)).isEqualTo("3 final");

    a.tally.http("PATCH", "/v1/counters/" + after, "{\"backfill\": true}").ok();
    a.tally.awaitStatus(after, "active");
    assertThat(a.lines(after + ":acme", ""))
        .containsExactly("03-12 live event 3", "04-10 open event 7");
    assertThat(a.count(after + ":acme", MARCH)).isEqualTo("3 final");
    assertThat(a.rejects(after)).containsExactly("- closed", "old closed");
  }
}
