package dev.tally.it.config;

import static dev.tally.it.Servers.uniqueName;
import static dev.tally.it.config.ConfigPath.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.Erasure;
import dev.tally.it.Servers;
import dev.tally.it.config.ConfigPath.Answer;
import dev.tally.kafka.Topics;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** From the {@code /v1/erasures} routes to the counters topic, and out of both again. */
interface ErasureChecks {
  ConfigPath path();

  private Answer erase(String body) {
    return path().http("POST", "/v1/erasures", body);
  }

  private long erased(String body) {
    Answer asked = erase(body);
    assertThat(asked.status()).as("%s", asked).isEqualTo(202);
    return asked.body().path("id").asLong();
  }

  private Answer show(Object id) {
    return path().http("GET", "/v1/erasures/" + id, "");
  }

  private List<Erasure> remembered() {
    return path().catalog().erasures().stream()
        .map(Catalog.ErasureEntry::erasure)
        .filter(one -> !one.isForgotten())
        .toList();
  }

  private String stored(long id, String column) throws SQLException {
    return path().select("SELECT " + column + " FROM erasures WHERE id = " + id);
  }

  /** Lets Kafka's retention take every event, and waits until all erasures are forgotten. */
  private void outlive() throws Exception {
    var events = new TopicPartition(Topics.events(path().settings.kafka()), 0);
    try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", Servers.kafka()))) {
      admin.deleteRecords(Map.of(events, RecordsToDelete.beforeOffset(-1))).all().get();
    }
    until(this::remembered, List::isEmpty);
  }

  @Test
  default void anErasureIsPublishedDoneAndAtLastForgotten() throws Exception {
    Counter counter = path().define(uniqueName("erased"));
    long end = path().produce();
    long id;
    path().drained = false;
    try {
      id = erased("{'dimensions': {'k': 'Mu\\u0308ller:😀'}, 'counter': '" + counter.name() + "'}");
      Erasure published = until(this::remembered, all -> !all.isEmpty()).get(0);
      assertThat(published.id()).isEqualTo(id);
      assertThat(published.counterId()).isEqualTo(counter.id());
      assertThat(published.dimensions()).isEqualTo(Map.of("k", "M\u00fcller:😀"));
      assertThat(published.cut().topics().get(0).ends().get(0)).isEqualTo(end);
      assertThat(show(id).text("state")).isEqualTo("running");
      path().index.erased = 3;
    } finally {
      path().drained = true;
    }

    until(() -> stored(id, "erased_keys"), "3"::equals);
    path().index.erased = 0;
    String done = "{\"id\":" + id + ",\"state\":\"done\",\"keys\":3}";
    assertThat(show(id).body()).hasToString(done);
    path().drained = false;
    try {
      assertThat(show(id).text("state")).as("as after a restore of the store").isEqualTo("running");
    } finally {
      path().drained = true;
    }
    String request = stored(id, "request");
    path().sql("TRUNCATE erasures");
    until(() -> stored(id, "done_at"), Objects::nonNull);
    assertThat(remembered()).as("while Kafka holds an earlier event").hasSize(1);
    assertThat(path().catalog().byId(counter.id())).isEqualTo(counter);

    outlive();
    assertThat(stored(id, "request")).isEqualTo(Erasure.forgotten(id).toJson());
    assertThat(show(id).text("state")).isEqualTo("done");

    long version = path().catalog().version();
    path()
        .sql(
            "REPLACE INTO erasures (id, request) VALUES (1, 'damaged'), (%s, '%s')"
                .formatted(id, request));
    until(() -> stored(id, "request"), Erasure.forgotten(id).toJson()::equals);
    path().catchUp();
    assertThat(path().catalog().version()).as("the marker alone").isEqualTo(version + 1);
    assertThat(show(id).text("state")).isEqualTo("done");
    show(1).assertProblem(409, "not as Tally wrote it");
    path().sql("DELETE FROM erasures WHERE id = 1");
  }

  @Test
  default void aJobThatWasDownPublishesErasuresInOrderAndBeforeCounters() throws Exception {
    path().define(uniqueName("erased"));
    path().produce();
    path().stopJob();
    long version = path().catalog().version();
    String later = uniqueName("later");
    path().insert(path().catalog().lastId() + 1, later);
    List<CompletableFuture<Answer>> asked =
        IntStream.range(0, 5)
            .mapToObj(
                i -> path().begin("POST", "/v1/erasures", "{'dimensions': {'k': " + i + ".0}}"))
            .toList();
    List<Long> ids =
        asked.stream().map(answer -> answer.join().body().path("id").asLong()).sorted().toList();
    assertThat(show(ids.get(0)).text("state")).isEqualTo("running");
    path().startJob();

    assertThat(remembered()).map(Erasure::id).isEqualTo(ids);
    assertThat(remembered())
        .map(one -> one.dimensions().get("k"))
        .containsExactlyInAnyOrder("0", "1", "2", "3", "4");
    assertThat(path().catalog().erasures())
        .filteredOn(entry -> !entry.erasure().isForgotten())
        .map(entry -> entry.version() - version)
        .containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(path().catalog().byName(later)).isNotNull();
    outlive();
  }

  @Test
  default void aDryRunCountsKeptCountersTooAndChangesNothing() throws Exception {
    String field = uniqueName("customer");
    List<Counter> counters = new ArrayList<>();
    for (String name : List.of(uniqueName("live"), uniqueName("kept"))) {
      path().call("POST", "", "{'name': '%s', 'template': '%1$s:{v}:{%s}'}".formatted(name, field));
      counters.add(path().awaitCounter(name));
      path()
          .index
          .byCounter
          .put(
              path().awaitCounter(name).id(),
              List.of(name + ":1:acme", name + ":2:acme", name + ":2:acme2"));
    }
    String kept = counters.get(1).name();
    path().call("DELETE", "/" + kept + "?keep=true", "");
    String rows = path().select("SELECT COUNT(*) FROM erasures");
    String dryRun = "{'dryRun': true, 'dimensions': {'" + field + "': 'acme'}";

    Answer all = erase(dryRun + "}");
    assertThat(all.status()).isEqualTo(200);
    assertThat(all.body().findValuesAsText("keys")).containsExactly("4", "2", "2");
    assertThat(all.body().findValuesAsText("counter"))
        .containsExactly(counters.get(0).name(), kept);
    assertThat(erase(dryRun + ", 'counter': '" + kept + "'}").text("keys")).isEqualTo("2");
    assertThat(path().select("SELECT COUNT(*) FROM erasures")).isEqualTo(rows);
  }

  @Test
  default void anErasureIsRefusedWithItsCause() throws Exception {
    path().define(uniqueName("erased"));
    erase("{'dimensions': {'nowhere': 1}}").assertProblem(400, "nowhere");
    show(5).assertProblem(404, "no erasure");
    show("last").assertProblem(400, "id");

    // Far above every real id, and out of the binlog, so that only the service sees them.
    String digits =
        "(SELECT 0 n"
            + IntStream.range(1, 100)
                .mapToObj(n -> " UNION SELECT " + n)
                .collect(Collectors.joining())
            + ")";
    path()
        .sql(
            "SET sql_log_bin = 0",
            "INSERT INTO erasures (id, request) SELECT (1 << 50) + 100 * a.n + b.n, '' FROM %s a, %1$s b"
                .formatted(digits));
    try {
      erase("{'dimensions': {'k': 1}}").assertProblem(409, "the limit is 10000");

    } finally {
      path().sql("SET sql_log_bin = 0", "DELETE FROM erasures WHERE request = ''");
    }
  }
}
