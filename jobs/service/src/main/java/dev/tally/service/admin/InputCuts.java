package dev.tally.service.admin;

import dev.tally.counter.CounterDefinition;
import dev.tally.counter.Erasure;
import dev.tally.counter.InputCut;
import dev.tally.counter.Keys;
import dev.tally.kafka.Topics;
import dev.tally.service.http.Problem;
import dev.tally.settings.Settings;
import dev.tally.store.PartitionSurvey;
import dev.tally.store.SourcePartition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Asks Kafka where a request cuts the input, and what it still holds from before a cut.
 *
 * @param kafka gives offsets that are no older than the call
 */
record InputCuts(
    Settings settings, Function<Collection<String>, CompletableFuture<PartitionSurvey>> kafka) {
  /** At the present end of every counted topic. */
  CompletableFuture<InputCut> ofAll() {
    return of(Topics.counted(settings));
  }

  CompletableFuture<InputCut> ofCounter(CounterDefinition counter) {
    return of(topicsOf(counter));
  }

  /** Without the sources whose one type is not the counter's, so that they hold no closing up. */
  Set<String> topicsOf(CounterDefinition counter) {
    String wanted = counter.eventType() == null ? null : Keys.normalize(counter.eventType());
    Set<String> topics = new TreeSet<>(Set.of(Topics.events(settings.kafka())));
    for (Settings.Source source : settings.sources().values()) {
      if (source.type() == null || Keys.normalize(source.type()).equals(wanted)) {
        topics.add(source.topic());
      }
    }
    return topics;
  }

  /**
   * Those before whose cut Kafka holds no record, so that no replay could bring their keys back.
   */
  CompletableFuture<List<Erasure>> outlived(List<Erasure> erasures) {
    Set<String> topics = new TreeSet<>();
    erasures.forEach(one -> one.cut().topics().forEach(topic -> topics.add(topic.name())));
    return kafka
        .apply(topics)
        .thenApply(
            survey -> erasures.stream().filter(one -> isOutlived(one.cut(), survey)).toList());
  }

  /**
   * A cut, moved on to a rival's where that is further. Two requests take their cuts in one order
   * and reach MySQL in the other. A record between the cuts would be past the later request's, and
   * so escape the earlier one, although Kafka acknowledged it before that.
   */
  static InputCut notBehind(InputCut own, InputCut rival) {
    Map<String, InputCut.Topic> topics = new TreeMap<>();
    rival.topics().forEach(topic -> topics.put(topic.name(), topic));
    own.topics().forEach(topic -> topics.merge(topic.name(), topic, InputCuts::further));
    return new InputCut(List.copyOf(topics.values()));
  }

  private static InputCut.Topic further(InputCut.Topic rival, InputCut.Topic own) {
    InputCut rivals = new InputCut(List.of(rival));
    List<Long> ends = new ArrayList<>();
    for (int index = 0; index < Math.max(own.ends().size(), rival.ends().size()); index++) {
      long end = new SourcePartition(own.name(), own.id(), index).offsetAt(rivals);
      ends.add(index < own.ends().size() ? Math.max(end, own.ends().get(index)) : end);
    }
    return new InputCut.Topic(own.name(), own.id(), List.copyOf(ends));
  }

  private static boolean isOutlived(InputCut cut, PartitionSurvey survey) {
    Set<String> troubled = survey.troubledTopics();
    return cut.topics().stream().noneMatch(topic -> troubled.contains(topic.name()))
        && survey.held().entrySet().stream()
            .allMatch(held -> held.getValue().start() >= held.getKey().offsetAt(cut));
  }

  private CompletableFuture<InputCut> of(Collection<String> topics) {
    return kafka
        .apply(topics)
        .handle(
            (survey, failure) -> {
              if (failure != null) {
                throw unknown("Kafka did not answer.");
              }
              if (!survey.troubledTopics().isEmpty()) {
                throw unknown(String.join(" ", survey.troubles()));
              }
              return SourcePartition.cutAt(survey.held());
            });
  }

  private static Problem unknown(String why) {
    return new Problem(
        Problem.Code.UNAVAILABLE,
        "Tally cannot tell which events came before this request. " + why);
  }
}
