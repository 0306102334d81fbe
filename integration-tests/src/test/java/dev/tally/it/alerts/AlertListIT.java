package dev.tally.it.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.it.Servers;
import dev.tally.json.Json;
import dev.tally.kafka.CatalogWriter;
import dev.tally.kafka.Topics;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code GET /v1/alerts}, and the warning about its topic. */
class AlertListIT {
  private final Settings settings =
      SettingsLoader.load(null, Servers.kafkaVariables(Servers.uniqueName("listed")));
  private final String name = Topics.alerts(settings.kafka());

  @AutoClose private final Admin admin = Admin.create(Map.of("bootstrap.servers", Servers.kafka()));
  @AutoClose private final AlertTopic topic = new AlertTopic(settings.kafka());

  @Test
  void anUpgradedInstallationListsAndFollowsAlertsOnceItHasTheTopic() throws Exception {
    Topics.migrate(settings.kafka());
    admin.deleteTopics(List.of(name)).all().get();
    try (var service = new ServiceCopy(settings)) {
      JsonNode none = service.json("/v1/alerts");
      assertThat(none.get("alerts")).isEmpty();
      assertThat(service.warnings()).isEmpty();

      defineSwipes(2);
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(service.warnings())
                      .singleElement()
                      .asString()
                      .contains("missing_topic", name, "tally migrate"));
      assertThat(Topics.migrate(settings.kafka())).isEmpty();
      topic.publish("swipes", 1, "earlier");
      topic.publish("swipes", 2, "a", "a", "b");
      topic.publishWhatIsNoAlert();
      topic.publish("other", 3, "c");

      JsonNode all = assertPage(service.json("/v1/alerts"), false, "c", "b", "a", "earlier");
      assertThat(all.get("counterIds")).hasToString("[3,2,2,1]");
      assertPage(service.json("/v1/alerts?counter=swipes&limit=2"), false, "b", "a");
      JsonNode newest = assertPage(service.json("/v1/alerts?limit=2"), true, "c", "b");
      assertThat(newest.at("/alerts/0/data/key").asText()).isEqualTo("Tromsø 🌧");
      assertThat(service.json("/v1/alerts?counter=nobody").get("status").asInt()).isEqualTo(404);
      assertThat(service.json("/v1/alerts?after=x").get("detail").asText()).startsWith("after:");

      JsonNode first = assertPage(service.json(after(none) + "&limit=2"), true, "a", "earlier");
      JsonNode second = assertPage(service.json(after(first) + "&limit=2"), false, "c", "b");
      assertPage(service.json(after(second)), false);
      topic.publish("other", 3, "d");
      assertPage(service.json(after(newest)), false, "d");

      // Someone may well create the topic by hand, with the broker's number of partitions.
      admin.createPartitions(Map.of(name, NewPartitions.increaseTo(3))).all().get();
      String[] spread = IntStream.range(0, 30).mapToObj(i -> "s" + i).toArray(String[]::new);
      await().until(() -> service.json("/v1/alerts").get("next").asText().endsWith("-0-0"));
      try (var afresh = new AlertTopic(settings.kafka())) {
        afresh.publish("other", 3, spread);
      }
      List<String> followed = new ArrayList<>();
      JsonNode page = service.json(after(second) + "&limit=1");
      do {
        page = service.json(after(page) + "&limit=7");
        followed.addAll(page.findValuesAsText("id"));
      } while (page.has("more"));
      assertThat(followed).containsExactlyInAnyOrder(spread);
      assertThat(service.json("/v1/alerts").get("alerts")).hasSize(35);
      await().atMost(Duration.ofMinutes(1)).until(service::warnings, List::isEmpty);
    }
  }

  private void defineSwipes(int id) throws Exception {
    String counter =
        """
        {"name": "swipes", "template": "swipes:{card}", "alerts": [{"name": "ever", "atLeast": [1]}]}
        """;
    try (CatalogWriter writer = new CatalogWriter(settings.kafka())) {
      writer.write(
          new CounterRecord(
              id, CounterJson.read(Json.read("A counter", counter)), null, false, "", 1));
    }
  }

  private static String after(JsonNode page) {
    return "/v1/alerts?after=" + page.get("next").asText();
  }

  private static JsonNode assertPage(JsonNode page, boolean more, String... ids) {
    assertThat(page.get("alerts").findValuesAsText("id")).containsExactly(ids);
    assertThat(page.path("more").asBoolean()).as("more").isEqualTo(more);
    return page;
  }
}
