package dev.tally.it.config;

import static dev.tally.it.Servers.uniqueName;
import static dev.tally.it.config.ConfigPath.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Closing;
import dev.tally.counter.Closings;
import dev.tally.counter.Counter;
import dev.tally.it.config.ConfigPath.Answer;
import dev.tally.mysql.MySqlSchema;
import dev.tally.store.InputPosition;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** From the close route to the counters topic, and all that must leave a closing alone. */
interface ClosingChecks {
  long MARCH = 1_740_787_200;
  long APRIL = 1_743_465_600;
  String DROP_BILLING =
      "ALTER TABLE counters DROP itemized, DROP late, DROP closed_before, DROP closings";

  ConfigPath path();

  private CompletableFuture<Answer> beginClose(Counter counter, String body) {
    return path().begin("POST", "/v1/counters/" + counter.name() + "/close", body);
  }

  private Answer close(Counter counter, long before) {
    return beginClose(counter, "{'before': " + before + "}").join();
  }

  private Closings closings(Counter counter) {
    return path().catalog().byId(counter.id()).definition().closings();
  }

  private String stored(Counter counter, String column) throws SQLException {
    return path().select("SELECT " + column + " FROM counters WHERE id = " + counter.id());
  }

  private Answer patch(String name, String body) {
    return path().call("PATCH", "/" + name, body);
  }

  @Test
  default void aCloseCutsTheInputAndAnswersOnceTheJobHasPassedTheCut() throws Exception {
    Counter counter = path().define(uniqueName("closed"));
    long end = path().produce();
    String oslo = "{'before': '2025-04-01', 'zone': 'Europe/Oslo'}";
    CompletableFuture<Answer> closing;
    path().drained = false;
    try {
      closing = beginClose(counter, oslo);
      until(() -> closings(counter).before(), Objects::nonNull);
      path().catchUp();
      assertThat(closing).isNotDone();
    } finally {
      path().drained = true;
    }

    Answer closed = closing.get();
    assertThat(closed.status()).isEqualTo(200);
    assertThat(closed.body().path("closedBefore").asLong()).isEqualTo(APRIL - 7_200);
    assertThat(closed).isEqualTo(path().call("GET", "/" + counter.name(), ""));
    assertThat(closings(counter).last().cut().topics().get(0).ends().get(0)).isEqualTo(end);
    assertThat(beginClose(counter, oslo).get()).isEqualTo(closed);
    assertThat(closings(counter).all()).hasSize(1);
    JsonNode changes =
        path().http("GET", "/v1/history?counter=" + counter.name(), "").body().path("changes");
    assertThat(changes.findValuesAsText("action")).containsExactly("edited", "created");
    assertThat(changes.at("/0/from")).hasToString("{\"closedBefore\":null}");
    assertThat(changes.at("/0/to")).hasToString("{\"closedBefore\":" + (APRIL - 7_200) + "}");
  }

  @Test
  default void movingBackTakesReopenAndWaitsForTheJob() throws Exception {
    Counter counter = path().define(uniqueName("reopened"));
    close(counter, APRIL);
    close(counter, MARCH).assertProblem(409, "reopen");
    CompletableFuture<Answer> reopening;
    path().appliedUpTo = path().catalog().version();
    try {
      reopening = beginClose(counter, "{'before': " + MARCH + ", 'reopen': true}");
      until(() -> closings(counter).before(), before -> before == MARCH);
      path().catchUp();
      assertThat(reopening).isNotDone();
    } finally {
      path().appliedUpTo = Long.MAX_VALUE;
    }
    assertThat(reopening.get().status()).isEqualTo(200);

    Answer open = beginClose(counter, "{'before': 0, 'reopen': true}").get();
    assertThat(open.status()).isEqualTo(200);
    assertThat(open.body().get("closedBefore").isNull()).isTrue();
    assertThat(stored(counter, "closed_before")).isNull();
    assertThat(closings(counter).all()).map(Closing::before).containsExactly(APRIL, MARCH, 0L);
  }

  @Test
  default void aCloseIsRefusedWithItsCause() throws Exception {
    Counter counter = path().define(uniqueName("refused"));
    close(counter, APRIL + 60).assertProblem(400, "quarter hour");
    beginClose(counter, "{'before': '2999-01-01'}").get().assertProblem(400, "past");
    path().call("POST", "/nobody/close", "{'before': 900}").assertProblem(404, "nobody");
    path().backfills = Map.of(counter.id(), new InputPosition.Backfill(1, 2));
    try {
      close(counter, APRIL).assertProblem(409, "backfilling");
    } finally {
      path().backfills = Map.of();
    }
    path().sql("UPDATE counters SET closed_before = " + APRIL + " WHERE id = " + counter.id());
    close(counter, APRIL).assertProblem(409, "invalid");
    assertThat(path().awaitStatus(counter.name(), "invalid").text("statusReason"))
        .contains("closed_before", "/" + counter.name() + "/close");
    assertThat(closings(counter)).isEqualTo(Closings.NONE);
  }

  @Test
  default void aCloseWithIfMatchTakesOnlyTheCounterThatWasSeen() throws Exception {
    Counter counter = path().define(uniqueName("seen"));
    String at = "/" + counter.name();
    String april = "{'before': " + APRIL + "}";
    String stale = path().call("GET", at, "").tag();
    String current = patch(counter.name(), "{'description': 'edited'}").tag();

    path().call("POST", at + "/close", april, "If-Match", stale).assertProblem(412, "changed");
    assertThat(closings(counter)).isEqualTo(Closings.NONE);
    assertThat(path().call("POST", at + "/close", april, "If-Match", current).status())
        .isEqualTo(200);
  }

  @Test
  default void closesThatRaceLeaveCutsInOrder() throws Exception {
    Counter counter = path().define(uniqueName("raced"));
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    try (Connection blocker = path().connect();
        Statement statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      statement.execute("SELECT id FROM counters FOR UPDATE");
      for (int quarter = 0; quarter < 6; quarter++) {
        path().produce();
        answers.add(beginClose(counter, "{'before': " + (APRIL + quarter / 2 * 900L) + "}"));
      }
    }

    assertThat(answers)
        .map(answer -> answer.join().status())
        .isSubsetOf(200, 409)
        .endsWith(200, 200);
    assertThat(closings(counter).all()).map(Closing::before).isSorted().doesNotHaveDuplicates();
    assertThat(closings(counter).all())
        .map(one -> one.cut().topics().get(0).ends().get(0))
        .isSorted();
  }

  @Test
  default void noEditRenameOrRestoreMovesAClosing() throws Exception {
    Counter counter = path().define(uniqueName("edited"));
    String name = counter.name();
    String where = " WHERE id = " + counter.id();
    close(counter, APRIL);
    Closings closed = closings(counter);
    String written = stored(counter, "closings");

    Answer edited = patch(name, "{'closedBefore': null, 'late': 'carry'}");
    assertThat(edited.body().path("closedBefore").asLong()).isEqualTo(APRIL);
    assertThat(edited.text("late")).isEqualTo("carry");
    patch(name, "{'itemized': true}").assertProblem(400, "itemized: cannot change");
    for (String damage : List.of("closed_before = NULL", "closings = 'x'")) {
      path().sql("UPDATE counters SET " + damage + where);
      assertThat(path().awaitStatus(name, "invalid").body().path("closedBefore").asLong())
          .isEqualTo(APRIL);
      assertThat(patch(name, "{}").text("status")).isEqualTo("active");
      assertThat(stored(counter, "closings")).isEqualTo(written);
    }
    path().sql("UPDATE counters SET closed_before = NULL, closings = NULL" + where);
    path().catchUp();
    assertThat(closings(counter)).isEqualTo(closed);
    close(counter, MARCH).assertProblem(409, "reopen");

    path().call("DELETE", "/" + name + "?keep=true", "");
    Answer restored = path().http("POST", "/v1/deleted/" + counter.id() + "/restore", "");
    assertThat(restored.body().path("closedBefore").asLong()).isEqualTo(APRIL);
    assertThat(stored(counter, "closings")).isEqualTo(written);
    assertThat(closings(counter)).isEqualTo(closed);

    path().call("DELETE", "/" + name, "");
    Answer again = path().call("POST", "", restored.body().toString());
    assertThat(again.body().get("closedBefore").isNull()).isTrue();
    path().call("DELETE", "/" + name, "");
  }

  @Test
  default void aDumpFromBeforeBillingReopensNothingAndIsMigratedAgain() throws Exception {
    Counter plain = path().define(uniqueName("plain"));
    Catalog.Entry untouched = path().catalog().entry(plain.id());
    Counter counter = path().define(uniqueName("dumped"));
    close(counter, MARCH);
    String name = uniqueName("lined");
    String itemized = "{'name': '%s', 'template': '%1$s', 'itemized': true}".formatted(name);

    path()
        .sql(
            DROP_BILLING + ", DROP value_expression, DROP `defaults`, DROP `each`",
            "RENAME TABLE erasures TO aside");
    try {
      assertThat(patch(counter.name(), "{'description': 'old'}").status()).isEqualTo(200);
      assertThat(path().awaitStatus(counter.name(), "active").body().path("closedBefore").asLong())
          .isEqualTo(MARCH);
      assertThat(close(counter, MARCH).status()).isEqualTo(200);
      close(counter, APRIL).assertProblem(503, "tally migrate");
      path().call("POST", "", itemized).assertProblem(503, "tally migrate");
      path()
          .http("POST", "/v1/erasures", "{'dimensions': {'k': 1}}")
          .assertProblem(503, "tally migrate");
      path().sql("CREATE TABLE erasures (id INT)");
      assertThatThrownBy(() -> MySqlSchema.migrate(path().settings.mysql()))
          .hasMessageContaining("table `erasures` that Tally did not create");
    } finally {
      path().sql("DROP TABLE IF EXISTS erasures, aside");
      MySqlSchema.migrate(path().settings.mysql());
    }
    // The whole database, as the release before billing left it.
    path()
        .sql(
            DROP_BILLING,
            "DROP TABLE erasures",
            "DELETE FROM tally_schema_history WHERE version = '4'");
    MySqlSchema.migrate(path().settings.mysql());
    path().catchUp();

    assertThat(close(counter, APRIL).status()).isEqualTo(200);
    assertThat(closings(counter).all()).map(Closing::before).containsExactly(MARCH, APRIL);
    assertThat(path().call("POST", "", itemized).text("itemized")).isEqualTo("true");
    assertThat(path().catalog().byName(name).definition().itemized()).isTrue();
    assertThat(path().catalog().entry(plain.id())).isEqualTo(untouched);
    path().call("DELETE", "/" + name, "");
  }
}
