package dev.tally.it.query;

import static dev.tally.it.Stack.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.it.Launcher;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One analyst's way through the whole stack, from a draft to a delete. */
@Tag(Stack.TAG)
class AnalystsIT {
  private static final List<String> CITIES = List.of("oslo", "～", "😀");

  private final String name = Servers.uniqueName("fares");
  private final String counter =
      """
      {"name": "%1$s", "template": "%1$s:{city}", "eventType": "%1$s",
       "aggregation": "sum", "valueField": "fare", "backfill": true}"""
          .formatted(name);

  private Stack stack;

  @Test
  void aCounterIsPreviewedAppliedBackfilledReadAndPurged(@TempDir Path folder) throws Exception {
    stack = Stack.shared();
    String neighbour = stack.defineSum();
    List<String> events = new ArrayList<>();
    events.add("{\"key\": \"" + neighbour + ":a\", \"value\": 7}");
    for (int i = 0; i < 30; i++) {
      events.add(
          """
          {"type": "%s", "time": "%s", "city": "%s", "fare": %s.5}"""
              .formatted(
                  name,
                  i < 12 ? "2024-12-31T18:14Z" : "2025-01-01T18:15Z",
                  CITIES.get(i % 3),
                  i % 3));
    }
    stack.publish(events);
    stack.drain();

    preview();
    apply(Files.writeString(folder.resolve("counters.json"), counter).toString());
    int id = stack.awaitStatus(name, "active").get("id").asInt();
    stack.drain();
    read();
    purge(id);
    assertThat(stack.count(neighbour + ":a")).isEqualByComparingTo("7");
    assertThat(stack.cli("counter", "history", name).out().lines())
        .map(line -> line.substring(line.indexOf(name)))
        .containsExactly(name + " purged (api)", name + " deleted (sql)", name + " created (api)");
  }

  private void preview() throws Exception {
    JsonNode preview =
        await("the sample to hold the events")
            .until(
                () -> stack.http("POST", "/v1/preview", counter).ok(),
                answer -> answer.get("counted").asInt() == 30);
    assertThat(preview.get("keys").findValuesAsText("value")).containsExactly("25", "15", "5");
    assertThat(stack.get("/v1/event-types").ok().get("eventTypes"))
        .filteredOn(type -> type.get("type").asText().equals(name))
        .flatMap(type -> type.findValuesAsText("name"))
        .containsExactly("city", "fare");
  }

  private void apply(String file) throws Exception {
    Launcher.Result first = stack.cli("counter", "apply", file);
    assertThat(first.out()).as(first.err()).contains("1 to create", name + " is ");
    assertThat(stack.cli("counter", "apply", file).out().lines())
        .containsExactly("0 to create, 0 to edit, 1 unchanged.");
  }

  private void read() throws Exception {
    assertThat(stack.get("/v1/top?counter=" + name).ok().findValuesAsText("value"))
        .containsExactly("25", "15", "5");
    String keys = "/v1/keys?limit=2&counter=" + name;
    JsonNode page = stack.get(keys).ok();
    assertThat(page.findValuesAsText("city")).isEqualTo(CITIES.subList(0, 2));
    assertThat(
            stack.get(keys + "&after=" + page.get("next").asText()).ok().findValuesAsText("city"))
        .isEqualTo(CITIES.subList(2, 3));
    assertThat(stack.get(keys + "&prefix=" + name + ":o").ok().findValuesAsText("city"))
        .containsExactly("oslo");
    String query = "query " + name + ":oslo --step 1d --zone Asia/Kathmandu --to 2025-01-03";
    assertThat(stack.cli(query.split(" ", -1)).out().lines())
        .containsExactly(
            "TIME        VALUE",
            "2024-12-31  2      " + "█".repeat(27),
            "2025-01-01  0",
            "2025-01-02  3      " + "█".repeat(40));
  }

  private void purge(int id) throws Exception {
    try (CqlSession store = stack.cql()) {
      String ofCounter = " WHERE counter_id = %s AND period = 2025".formatted(id);
      List<String> queries =
          new ArrayList<>(
              List.of(
                  "SELECT period FROM counter_periods WHERE counter_id = " + id,
                  "SELECT key FROM counter_keys" + ofCounter + " ALLOW FILTERING"));
      for (String city : CITIES) {
        queries.add("SELECT key FROM buckets%s AND key = '%s:%s'".formatted(ofCounter, name, city));
      }
      assertThat(queries).allMatch(query -> store.execute(query).one() != null);
      stack.sql("DELETE FROM counters WHERE id = ?", id);
      await("the counter to be kept")
          .until(() -> stack.get("/v1/deleted").ok().findValuesAsText("id").contains("" + id));
      assertThat(queries).allMatch(query -> store.execute(query).one() != null);
      assertThat(stack.http("DELETE", "/v1/deleted/" + id, "").status()).isEqualTo(204);
      await("the purge")
          .until(() -> queries.stream().allMatch(query -> store.execute(query).one() == null));
    }
  }
}
