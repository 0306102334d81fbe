package dev.tally.service.query;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.Keys;
import dev.tally.json.Json;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings.Role;
import dev.tally.store.Activity;
import dev.tally.store.RunActivity;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code /v1/activity} and {@code /v1/counters/{name}/activity}. */
record ActivityRoutes(
    Supplier<Catalog> catalog, Supplier<CompletableFuture<Optional<RunActivity>>> reported) {
  private static final Comparator<Map.Entry<String, Long>> MOST_FIRST =
      Map.Entry.<String, Long>comparingByValue()
          .reversed()
          .thenComparing(Map.Entry.comparingByKey());

  List<Route> routes() {
    return List.of(
        Route.get("/v1/activity", Role.READ, request -> ofAll()),
        Route.get("/v1/counters/{name}/activity", Role.READ, this::ofOne));
  }

  private CompletableFuture<Reply> ofOne(Request request) {
    Counter counter = QueryTarget.named(catalog.get(), request.path("name"));
    return reported
        .get()
        .thenApply(
            run -> {
              ObjectNode body =
                  Json.object().put("counter", counter.name()).put("since", since(run));
              addOutcomes(body, activity(run), counter);
              return Reply.json(body);
            });
  }

  private CompletableFuture<Reply> ofAll() {
    Collection<Counter> counters = catalog.get().counters();
    return reported
        .get()
        .thenApply(
            run -> {
              Activity activity = activity(run);
              ObjectNode body = Json.object().put("since", since(run));
              ObjectNode byName = body.putObject("counters");
              counters.stream()
                  .sorted(Comparator.comparing(Counter::name))
                  .forEach(
                      counter -> addOutcomes(byName.putObject(counter.name()), activity, counter));
              Set<String> matched =
                  counters.stream()
                      .map(counter -> counter.definition().eventType())
                      .filter(Objects::nonNull)
                      .map(Keys::normalize)
                      .collect(Collectors.toSet());
              ArrayNode unmatched = body.putArray("unmatched");
              activity.unmatched().entrySet().stream()
                  .filter(type -> !matched.contains(type.getKey()))
                  .sorted(MOST_FIRST)
                  .forEach(
                      type ->
                          unmatched
                              .addObject()
                              .put("type", type.getKey())
                              .put("events", type.getValue()));
              return Reply.json(body);
            });
  }

  private static @Nullable Long since(Optional<RunActivity> run) {
    return run.map(one -> one.since().getEpochSecond()).orElse(null);
  }

  private static Activity activity(Optional<RunActivity> run) {
    return run.map(RunActivity::activity).orElseGet(Activity::new);
  }

  private static void addOutcomes(ObjectNode json, Activity activity, Counter counter) {
    for (Activity.Outcome outcome : Activity.Outcome.values()) {
      json.put(outcome.label(), activity.events(counter.id(), outcome));
    }
  }
}
