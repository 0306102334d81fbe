package dev.tally.it.config;

import static dev.tally.it.Servers.uniqueName;
import static dev.tally.it.config.ConfigPath.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import dev.tally.mysql.MySqlSchema;
import dev.tally.settings.Secret;
import dev.tally.settings.Settings;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Objects;
import org.apache.flink.api.common.JobStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From plain SQL to the counters topic. */
interface CdcChecks {
  ConfigPath path();

  @Test
  default void anInsertAPauseAndADeleteArrive() throws Exception {
    String name = uniqueName("rides");
    path()
        .sql(
            "INSERT INTO counters (name, template, event_type) VALUES ('%s', '%1$s:{city}', 'ride')"
                .formatted(name));
    int id = path().awaitCounter(name).id();
    assertThat(path().awaitStatus(name, "active").body().path("countingSince").asLong())
        .isPositive();
    path().sql("UPDATE counters SET paused = TRUE WHERE id = " + id);
    path().awaitStatus(name, "paused");
    path().sql("DELETE FROM counters WHERE id = " + id);
    until(() -> path().catalog().entry(id).record().deleted(), Boolean.TRUE::equals);
  }

  @Test
  default void aRestartRepeatsNothingAndCatchesUp() throws Exception {
    String name = uniqueName("full");
    String filter = "[ {\"field\": \"f\", \"op\": \"gt\", \"value\": 0.12345678901234567890123} ]";
    path()
        .sql(
            """
            INSERT INTO counters SET name = '%s', template = '%1$s:東京:{k}', event_type = 'E',
              aggregation = 'sum', value_field = 'v', `filter` = '%s', description = 'é😀',
              retention_days = 30, cache_millis = 5, paused = 2, backfill = TRUE"""
                .formatted(name, filter));
    String expected =
        """
        {"name": "%s", "template": "%1$s:東京:{k}", "eventType": "E", "aggregation": "sum",
         "valueField": "v", "filter": %s, "description": "é😀", "retentionDays": 30,
         "cacheMillis": 5, "paused": true, "backfill": true}"""
            .formatted(name, filter);
    assertThat(path().awaitCounter(name).definition())
        .isEqualTo(CounterJson.read(Json.MAPPER.readTree(expected)));
    path().awaitStatus(name, "paused");
    Counter doomed = path().define(uniqueName("doomed"));

    path().stopJob();
    long version = path().catalog().version();
    path().sql("DELETE FROM counters WHERE id = " + doomed.id());
    path().startJob();
    assertThat(path().catalog().byId(doomed.id())).isNull();
    assertThat(path().catalog().version()).as("the delete and the marker").isEqualTo(version + 2);
  }

  @Test
  default void aLaterReleasesColumnChangesOnlyTheRowsThatUseIt() throws Exception {
    Counter plain = path().define(uniqueName("plain"));
    Catalog.Entry before = path().catalog().entry(plain.id());
    String name = uniqueName("later");
    path()
        .sql(
            """
            ALTER TABLE counters ADD grain VARCHAR(8) NOT NULL DEFAULT '15m' COMMENT 'tally:99',
              ADD lined TINYINT(1) NOT NULL DEFAULT 0 COMMENT 'tally:99',
              ADD formula TEXT NULL COMMENT 'tally:99', ADD team TEXT NULL COMMENT 'Ours'""",
            "INSERT INTO counters SET id = %s, name = '%s', template = '%2$s', grain = '1m'"
                .formatted(plain.id() + 1, name));
    try {
      assertThat(path().awaitStatus(name, "invalid").text("statusReason"))
          .startsWith("grain: needs a later release");
      assertThat(path().catalog().byName(name)).isNull();
      assertThat(path().catalog().entry(plain.id())).isEqualTo(before);

      String where = " WHERE id = " + (plain.id() + 1);
      path().sql("UPDATE counters SET grain = DEFAULT, team = 'maps'" + where);
      path().awaitStatus(name, "active");
      path().sql("UPDATE counters SET formula = 'a * b'" + where);
      assertThat(path().awaitStatus(name, "invalid").text("statusReason")).startsWith("formula: ");
    } finally {
      path().sql("ALTER TABLE counters DROP grain, DROP lined, DROP formula, DROP team");
    }
    path().awaitStatus(name, "active");
  }

  @Test
  default void plainSqlSetsAnExpressionDefaultsAndEach() throws Exception {
    String name = uniqueName("computed");
    path()
        .sql(
            """
            INSERT INTO counters (name, template, event_type, aggregation, value_expression, `defaults`, `each`)
            VALUES ('%1$s', '%1$s:{k}', 'e', 'percentile', 'q * "Unit Price"', '{"q": 0.1000000000000000000001}', 'items')"""
                .formatted(name));
    CounterDefinition counter = path().awaitCounter(name).definition();
    assertThat(counter.valueExpression().fields()).containsExactly("q", "Unit Price");
    assertThat(counter.defaults().get("q").text()).isEqualTo("0.1000000000000000000001");
    assertThat(counter.each()).isEqualTo("items");

    for (String[] edit :
        new String[][] {
          {"`defaults` = 'none'", "defaults: must be an object"},
          {"`each` = NULL", "each: cannot change"},
          {"value_expression = 'q ^ 2'", "valueExpression: at character 3"}
        }) {
      path().sql("UPDATE counters SET " + edit[0] + " WHERE name = '" + name + "'");
      assertThat(path().awaitStatus(name, "invalid").text("statusReason")).startsWith(edit[1]);
      assertThat(path().http("PATCH", "/v1/counters/" + name, "{}").text("status"))
          .isEqualTo("active");
    }
    path().http("PATCH", "/v1/counters/" + name, "{\"defaults\": null}");
    assertThat(path().catalog().byName(name).definition().defaults()).isEmpty();
    path().http("DELETE", "/v1/counters/" + name, "");
  }

  @Test
  default void aTableFromAnEarlierReleasesDumpWorksAndIsMigratedAgain() throws Exception {
    Counter plain = path().define(uniqueName("dumped"));
    Catalog.Entry before = path().catalog().entry(plain.id());
    String counter = "{\"name\": \"%1$s\", \"template\": \"%1$s\", \"each\": %2$s}";
    String withEach = counter.formatted(uniqueName("each"), "\"items\"");
    path().sql("ALTER TABLE counters DROP value_expression, DROP `defaults`, DROP `each`");
    try {
      path().catchUp();
      assertThat(path().catalog().entry(plain.id())).isEqualTo(before);
      assertThat(
              path()
                  .http("POST", "/v1/counters", counter.formatted(uniqueName("plain"), null))
                  .status())
          .isEqualTo(201);
      assertThat(path().http("POST", "/v1/counters", withEach).text("detail"))
          .contains("tally migrate");

      path().sql("ALTER TABLE counters ADD `defaults` INT DEFAULT 7");
      path().catchUp();
      assertThat(path().catalog().entry(plain.id())).isEqualTo(before);
      assertThat(path().http("PATCH", "/v1/counters/" + plain.name(), "{}").status())
          .isEqualTo(200);
      assertThatThrownBy(() -> MySqlSchema.migrate(path().settings.mysql()))
          .hasMessageContaining("column `defaults` in counters that Tally did not add");
      path().sql("ALTER TABLE counters DROP `defaults`");
    } finally {
      MySqlSchema.migrate(path().settings.mysql());
    }
    // As after a dump of the table alone, into a database that was not migrated.
    path().sql("DELETE FROM tally_schema_history WHERE version = '3'");
    MySqlSchema.migrate(path().settings.mysql());
    path().catchUp();
    assertThat(path().http("POST", "/v1/counters", withEach).status()).isEqualTo(201);
    assertThat(path().catalog().entry(plain.id())).isEqualTo(before);
  }

  @Test
  default void aBadEditIsFlaggedAndHarmsNothing() throws Exception {
    Counter counter = path().define(uniqueName("edited"));
    String where = " WHERE id = " + counter.id();
    path().sql("UPDATE counters SET template = 'a:{k'" + where);
    assertThat(path().awaitStatus(counter.name(), "invalid").text("statusReason"))
        .startsWith("template: ");
    assertThat(path().catalog().byId(counter.id())).isEqualTo(counter);
    path().sql("UPDATE counters SET template = CONCAT(name, ':{k}')" + where);
    path().awaitStatus(counter.name(), "active");
  }

  @Test
  default void onlyATransactionsNetEffectCounts() throws Exception {
    Counter kept = path().define(uniqueName("kept"));
    String again =
        " INTO counters (id, name, template) VALUES (%s, '%s', '%2$s:{k}')"
            .formatted(kept.id(), kept.name());
    path().sql("BEGIN", "DELETE FROM counters", "ROLLBACK");
    path().sql("REPLACE" + again);
    path().sql("BEGIN", "DELETE FROM counters WHERE id = " + kept.id(), "INSERT" + again, "COMMIT");
    path().catchUp();
    assertThat(path().catalog().byId(kept.id())).isEqualTo(kept);
    path().awaitStatus(kept.name(), "active");
  }

  @Test
  default void aNewIdMakesANewCounter() throws Exception {
    Counter old = path().define(uniqueName("moved"));
    path().sql("UPDATE counters SET id = id + 1 WHERE id = " + old.id());
    Counter moved = until(() -> path().catalog().byId(old.id() + 1), Objects::nonNull);
    assertThat(moved.name()).isEqualTo(old.name());
    assertThat(path().catalog().entry(old.id()).record().deleted()).isTrue();
    path().catchUp();
  }

  @Test
  default void afterATruncateANewCounterLeavesTheOldIdsToTheirRows() throws Exception {
    Counter old = path().define(uniqueName("old"));
    path().sql("TRUNCATE counters");
    until(() -> path().catalog().counters().size(), count -> count == 0);

    String fresh = "{'name': '%s', 'template': '%1$s'}".formatted(uniqueName("fresh"));
    ConfigPath.Answer created = path().call("POST", "", fresh);
    assertThat(created.body().path("id").asInt()).isGreaterThan(old.id());
    path().awaitStatus(created.text("name"), "active");

    path().insert(old.id(), old.name());
    assertThat(path().awaitCounter(old.name())).isEqualTo(old);
  }

  @Test
  default void aMissingTableIsNotMistakenForDeletes() throws Exception {
    Counter kept = path().define(uniqueName("kept"));
    Counter dropped = path().define(uniqueName("dropped"));
    path().stopJob();
    path().sql("RENAME TABLE counters TO aside");
    path().submitJob();
    until(path()::jobStatus, JobStatus.RESTARTING::equals);
    path().sql("RENAME TABLE aside TO counters");
    path().catchUp();
    assertThat(path().catalog().byId(dropped.id())).isEqualTo(dropped);

    path()
        .sql(
            "CREATE TABLE copy LIKE counters",
            "INSERT INTO copy SELECT * FROM counters WHERE id <> " + dropped.id(),
            "RENAME TABLE counters TO aside, copy TO counters",
            "DROP TABLE aside");
    path().catchUp();
    assertThat(path().catalog().byId(kept.id())).isEqualTo(kept);
    assertThat(path().catalog().byId(dropped.id())).isNull();
  }

  @Test
  default void anEmptyTableIsReconciledToo() throws Exception {
    path().stopJob();
    path().sql("DELETE FROM counters");
    path().submitJob();
    until(() -> path().catalog().counters().size(), count -> count == 0);
    path().catchUp();
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL", "TERM"})
  default void aRestartedServerIsReadAfresh(String signal) throws Exception {
    int id = path().define(uniqueName("unlogged")).id();
    Catalog before = path().catalog();
    path().sql("SET sql_log_bin = 0", "UPDATE counters SET paused = TRUE WHERE id = " + id);
    path().server.restart(signal);
    until(() -> path().catalog().byId(id).definition().paused(), Boolean.TRUE::equals);
    path().catchUp();
    assertThat(path().catalog().version())
        .as("the edit and the marker")
        .isEqualTo(before.version() + 2);
  }

  @Test
  default void migratingAgainChangesNothingAndFailuresNameTheirCause() {
    Settings.MySql mysql = path().settings.mysql();
    MySqlSchema.migrate(mysql);
    Secret wrong = new Secret("hunter2");
    assertThatThrownBy(
            () ->
                MySqlSchema.migrate(
                    new Settings.MySql(
                        mysql.host(),
                        mysql.port(),
                        mysql.database(),
                        mysql.user(),
                        wrong,
                        Settings.Tls.OFF,
                        null)))
        .hasMessageContaining("mysql.password")
        .hasMessageNotContaining("hunter2");
  }

  /** Also prints the time from each statement's start until a follower of the topic has it. */
  @Test
  default void everyEditArrives() throws Exception {
    int id = path().define(uniqueName("timed")).id();
    long[] millis = new long[50];
    try (Connection connection =
            path().server.address().connect(path().settings.mysql().database());
        Statement statement = connection.createStatement()) {
      for (int i = 0; i < millis.length; i++) {
        int value = i + 1;
        long start = System.nanoTime();
        statement.execute("UPDATE counters SET cache_millis = " + value + " WHERE id = " + id);
        until(() -> path().catalog().byId(id).definition().cacheMillis(), seen -> seen == value);
        millis[i] = (System.nanoTime() - start) / 1_000_000;
      }
    }
    Arrays.sort(millis);
    System.out.printf("SQL to topic: median %s ms, slowest %s ms%n", millis[25], millis[49]);
  }
}
