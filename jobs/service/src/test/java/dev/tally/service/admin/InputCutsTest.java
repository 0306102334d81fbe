package dev.tally.service.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.counter.Erasure;
import dev.tally.counter.InputCut;
import dev.tally.json.Json;
import dev.tally.service.http.Problem;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import dev.tally.store.OffsetRange;
import dev.tally.store.PartitionSurvey;
import dev.tally.store.SourcePartition;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class InputCutsTest {
  private static final String EVENTS = "tally.events";

  private final Settings settings =
      SettingsLoader.load(null, Map.of())
          .with(
              "sources",
              Map.of(
                  "rides", Map.of("topic", "rides", "type", "ride"),
                  "rain", Map.of("topic", "rain", "type", "rain"),
                  "shop", Map.of("topic", "shop", "typeField", "name")));
  private final Map<SourcePartition, OffsetRange> held = new HashMap<>();
  private final Map<String, String> refused = new HashMap<>();
  private final InputCuts cuts = new InputCuts(settings, topics -> completedFuture(survey(topics)));

  @Test
  void aClosingLeavesOutTheSourcesOfOtherTypesAndAnErasureNone() {
    List.of(EVENTS, "rides", "rain", "shop").forEach(topic -> hold(topic, "id", 0, 5));

    assertThat(topics(cuts.ofCounter(counter("ride")))).containsExactly("rides", "shop", EVENTS);
    assertThat(topics(cuts.ofCounter(counter(null)))).containsExactly("shop", EVENTS);
    assertThat(topics(cuts.ofAll())).containsExactly("rain", "rides", "shop", EVENTS);
  }

  @Test
  void noCutIsTakenWhileKafkaCannotSpeakForOneOfItsTopics() {
    hold(EVENTS, "id", 0, 5);
    refused.put("rain", "denied");
    InputCuts away =
        new InputCuts(
            settings, topics -> CompletableFuture.failedFuture(new IllegalStateException()));

    assertThat(topics(cuts.ofCounter(counter("ride")))).containsExactly(EVENTS);
    assertThat(cuts.ofAll().handle((cut, failure) -> Problem.of(failure)).join())
        .matches(Problem::isTemporary)
        .hasMessageContaining("rain cannot be read");
    assertThat(away.ofAll().handle((cut, failure) -> Problem.of(failure)).join())
        .matches(Problem::isTemporary)
        .hasMessageContaining("Kafka did not answer");
  }

  @Test
  void aCutIsMovedOnToItsRivalsInEveryPartition() {
    InputCut own = new InputCut(List.of(topic("a", "id", 5L, 9L), topic("b", "new", 1L)));
    InputCut rival =
        new InputCut(
            List.of(topic("a", "id", 7L, 8L, 2L), topic("b", "old", 50L), topic("c", "id", 3L)));

    assertThat(InputCuts.notBehind(own, rival).topics())
        .containsExactly(topic("a", "id", 7L, 9L, 2L), topic("b", "new", 1L), topic("c", "id", 3L));
  }

  @Test
  void anErasureIsOutlivedOnceKafkaIsKnownToHoldNothingBelowItsCut() {
    List<Erasure> erasure =
        List.of(
            new Erasure(1, 0, Map.of("k", "v"), new InputCut(List.of(topic("rain", "id", 5L)))));

    hold("rain", "id", 4, 9);
    assertThat(cuts.outlived(erasure).join()).isEmpty();
    hold("rain", "id", 5, 9);
    assertThat(cuts.outlived(erasure).join()).isEqualTo(erasure);
    held.clear();
    hold("rain", "created again", 0, 9);
    assertThat(cuts.outlived(erasure).join()).isEqualTo(erasure);
    held.clear();
    refused.put("rain", "denied");
    assertThat(cuts.outlived(erasure).join()).isEmpty();
  }

  private PartitionSurvey survey(Collection<String> topics) {
    var survey = new PartitionSurvey(new HashMap<>(held), Map.of(), new HashMap<>(refused));
    survey.held().keySet().removeIf(partition -> !topics.contains(partition.topic()));
    survey.refused().keySet().retainAll(topics);
    return survey;
  }

  private void hold(String topic, String id, long start, long end) {
    held.put(new SourcePartition(topic, id, 0), new OffsetRange(start, end));
  }

  private static InputCut.Topic topic(String name, String id, Long... ends) {
    return new InputCut.Topic(name, id, List.of(ends));
  }

  private static List<String> topics(CompletableFuture<InputCut> cut) {
    return cut.join().topics().stream().map(InputCut.Topic::name).toList();
  }

  private static CounterDefinition counter(String eventType) {
    return CounterJson.read(
        Json.object().put("name", "c").put("template", "c").put("eventType", eventType));
  }
}
