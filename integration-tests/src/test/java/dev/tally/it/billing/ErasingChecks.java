package dev.tally.it.billing;

import static dev.tally.it.Stack.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** G11, one case at a time. */
final class ErasingChecks {
  private static final String BY_REGION = "'template': 'NAME:{region}:{CUSTOMER}'";

  private ErasingChecks() {}

  static void everywhere(Account a) throws Exception {
    String counter = a.define("sum", BY_REGION);
    String distinct = a.define("distinct", "'itemized': false, 'aggregation': 'distinct'");
    String regions = a.define("regions", "'template': 'NAME:{region}'");
    long tomorrow = Instant.now().plus(Duration.ofHours(23)).getEpochSecond();
    String untilThen = "&toTime=" + (tomorrow + 900);
    a.post(
        a.use("a", "acme", "03-10", 1).put("region", "north"),
        a.use("b", "acme", "03-10", 2).put("region", "south").put("time", "2019-07-01"),
        a.use("c", "acme", "03-10", 4).put("region", "west").put("time", tomorrow),
        a.use("d", "acme2", "03-10", 8).put("region", "north"),
        a.use("e", "zeta", "03-10", 16).put("region", "acme"));
    a.close(counter, "03-01");

    String dryRun = a.erasureOf("acme").put("dryRun", true).toString();
    assertThat(a.tally.http("POST", "/v1/erasures", dryRun).ok().path("keys").asInt()).isEqualTo(4);
    assertThat(a.count(counter + ":west:acme", untilThen)).isEqualTo("4");
    assertThat(a.erase(a.erasureOf("acme"))).isEqualTo(4);

    try (var store = new StoredKeys(a, counter)) {
      assertOnlyOthers(a, counter, store);
      assertThat(a.count(counter + ":west:acme", untilThen)).isEqualTo("0");
      assertThat(a.keys(distinct)).containsExactly("acme2", "zeta");
      assertThat(a.count(distinct + ":acme", untilThen)).isEqualTo("0");
      assertThat(a.count(regions + ":north", "")).isEqualTo("9");
      assertThat(a.count(regions + ":acme", "")).isEqualTo("16");

      // Neither a credit nor a retry brings it back. A counter without the field is corrected.
      a.post(a.voidOf("a"), a.use("c", "acme", "03-10", 4).put("region", "west"));
      assertOnlyOthers(a, counter, store);
      assertThat(a.count(regions + ":north", "")).isEqualTo("8");
    }

    a.post(a.use("f", "acme", "03-10", 32).put("region", "north"));
    assertThat(a.keys(counter)).containsExactly("acme:zeta", "north:acme", "north:acme2");
    assertThat(a.lines(counter + ":north:acme", "")).containsExactly("03-10 f event 32");
    assertThat(a.count(counter + ":north:acme", "")).isEqualTo("32");
    assertThat(a.count(distinct + ":acme", "")).isEqualTo("1");
  }

  private static void assertOnlyOthers(Account a, String counter, StoredKeys store)
      throws Exception {
    assertThat(a.keys(counter)).containsExactly("acme:zeta", "north:acme2");
    for (String table : StoredKeys.TABLES) {
      assertThat(store.in(table)).as(table).containsExactly("acme:zeta", "north:acme2");
    }
    assertThat(a.lines(counter + ":north:acme2", "")).containsExactly("03-10 d event 8");
  }

  static void oneCounter(Account a) throws Exception {
    String named = a.define("named", "");
    String other = a.define("other", "");
    String customer = "a:b%";
    a.post(a.use("a", customer, "03-10", 1), a.use("b", customer, "03-10", 2));

    assertThat(a.erase(a.erasureOf(customer).put("counter", named))).isEqualTo(1);
    assertThat(a.keys(named)).isEmpty();
    a.post(a.voidOf("a"), a.amend("b", customer, "03-10", 20));
    assertThat(a.lines(named + ":a%3Ab%25", "")).containsExactly("03-10 b amend 20");
    assertThat(a.lines(other + ":a%3Ab%25", ""))
        .containsExactlyInAnyOrder(
            "03-10 a event 1",
            "03-10 a void -1",
            "03-10 b event 2",
            "03-10 b void -2",
            "03-10 b amend 20");

    assertThat(a.erase(a.erasureOf(customer))).as("keys of a second erasure").isEqualTo(2);
    assertThat(a.keys(named)).isEmpty();
    assertThat(a.keys(other)).isEmpty();
  }

  static void replays(Account a) throws Exception {
    String kept = a.define("kept", "");
    int id = a.get("/v1/counters/" + kept).required("id").asInt();
    a.post(a.use("a", "acme", "03-10", 1), a.use("b", "zeta", "03-10", 2));
    try (var store = new StoredKeys(a, kept)) {
      a.tally.http("DELETE", "/v1/counters/" + kept + "?keep=true", "").ok();
      a.post(
          a.use("c", "acme", "03-11", 4),
          a.use("", "acme", "03-11", 8),
          a.use("d", "zeta", "03-11", 16));
      assertThat(a.erase(a.erasureOf("acme"))).isEqualTo(1);
      for (String table : StoredKeys.TABLES) {
        assertThat(store.in(table)).as(table).containsExactly("zeta");
      }
    }
    a.post(a.use("e", "acme", "03-12", 32), a.voidOf("a"));

    a.tally.http("POST", "/v1/deleted/" + id + "/restore", "").ok();
    String later = a.define("later", "'backfill': true");
    a.tally.awaitStatus(kept, "active");
    a.post(a.voidOf("c"));
    for (String counter : List.of(kept, later)) {
      assertThat(a.lines(counter + ":acme", "")).as(counter).containsExactly("03-12 e event 32");
      assertThat(a.count(counter + ":acme", "")).as(counter).isEqualTo("32");
      assertThat(a.count(counter + ":zeta", "")).as(counter).isEqualTo("18");
    }
  }

  /** The key has more lines in a quarter hour than share the partition of its day. */
  static void purge(Account a) throws Exception {
    String counter = a.define("sum", "");
    a.post(
        IntStream.range(0, 700)
            .mapToObj(i -> a.use("e" + i, i < 600 ? "acme" : "zeta", "03-10", 1))
            .toArray(ObjectNode[]::new));
    try (var store = new StoredKeys(a, counter)) {
      assertThat(store.in("lines")).containsExactly("acme", "zeta");
      a.tally.http("DELETE", "/v1/counters/" + counter, "").ok();
      await("the purge")
          .pollInterval(Duration.ofSeconds(1))
          .until(() -> store.in("counter_keys").isEmpty());
      assertThat(store.in("buckets")).isEmpty();
      assertThat(store.in("lines")).isEmpty();
    }
  }
}
