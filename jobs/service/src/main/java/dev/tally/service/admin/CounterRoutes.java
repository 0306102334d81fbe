package dev.tally.service.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import dev.tally.service.admin.CounterView.CounterStatus;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings.Role;
import dev.tally.store.InputPosition;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@code /v1/counters} routes. A write answers once it has taken effect, or after 10 s. */
record CounterRoutes(
    TableExecutor database, Supplier<Catalog> catalog, StoredPosition job, WriteWatch writes) {
  private static final String ALL = "/v1/counters";
  private static final String ONE = ALL + "/{name}";

  List<Route> routes() {
    return List.of(
        Route.get(ALL, Role.READ, request -> list()),
        Route.post(ALL, Role.ADMIN, this::create),
        Route.get(ONE, Role.READ, request -> show(request.path("name"))),
        Route.patch(ONE, Role.ADMIN, this::edit),
        Route.delete(ONE, Role.ADMIN, this::delete).withParameters("keep"));
  }

  private CompletableFuture<Reply> list() {
    Catalog known = catalog.get();
    return database
        .read(table -> table.all().stream().map(row -> CounterView.of(row, known)).toList())
        .exceptionally(
            failure -> {
              requireMySqlAway(failure);
              return known.counters().stream().map(c -> CounterView.of(c, known)).toList();
            })
        .thenCombine(
            job.read(),
            (counters, position) -> {
              ObjectNode json = Json.object();
              ArrayNode list = json.putArray("counters");
              counters.forEach(counter -> list.add(counter.toJson(position)));
              return Reply.json(json);
            });
  }

  private CompletableFuture<Reply> show(String name) {
    Catalog known = catalog.get();
    return database
        .read(table -> CounterView.of(new CounterEdits(table, known).find(name), known))
        .exceptionally(
            failure -> {
              Problem away = requireMySqlAway(failure);
              Counter counter = known.byName(name);
              if (counter == null) {
                throw away;
              }
              return CounterView.of(counter, known);
            })
        .thenCombine(job.read(), (counter, position) -> counter.toReply(200, position));
  }

  private CompletableFuture<Reply> create(Request request) {
    CounterDefinition definition = CounterJson.read(request.json());
    return database
        .write(
            request.tokenName(), table -> new CounterEdits(table, catalog.get()).create(definition))
        .thenCompose(writes::settled)
        .thenApply(
            counter -> {
              InputPosition position = job.last();
              CounterStatus status = counter.status(position);
              boolean live = status != CounterStatus.PENDING && status != CounterStatus.INVALID;
              return counter
                  .toReply(live ? 201 : 202, position)
                  .withHeader("Location", ALL + "/" + definition.name());
            });
  }

  private CompletableFuture<Reply> edit(Request request) {
    var changes = request.json();
    return database
        .write(
            request.tokenName(),
            table ->
                new CounterEdits(table, catalog.get())
                    .edit(request.path("name"), ifMatch(request), changes))
        .thenCompose(writes::settled)
        .thenApply(counter -> counter.toReply(200, job.last()));
  }

  private CompletableFuture<Reply> delete(Request request) {
    boolean keep = keeps(request);
    return database
        .write(
            request.tokenName(),
            table ->
                new CounterEdits(table, catalog.get())
                    .delete(request.path("name"), ifMatch(request), keep))
        .thenCompose(deletion -> writes.until(deletion::showsIn))
        .thenApply(waited -> Reply.noContent());
  }

  /** An empty value is refused too: whoever writes {@code ?keep} does not want a purge. */
  private static boolean keeps(Request request) {
    return switch (request.parameters().getOrDefault("keep", List.of("false")).get(0)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new InvalidInput("keep", "must be true or false");
    };
  }

  /** An empty header, as from a script's unset variable, matches nothing. */
  static @Nullable String ifMatch(Request request) {
    return request.headers().contains("If-Match") ? request.header("If-Match") : null;
  }

  /** Reads fall back on the topic while MySQL is away. Any other failure is thrown again. */
  private static Problem requireMySqlAway(Throwable failure) {
    Problem problem = Problem.of(failure);
    if (!problem.isTemporary()) {
      throw problem;
    }
    return problem;
  }
}
