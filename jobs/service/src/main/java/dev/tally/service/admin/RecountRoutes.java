package dev.tally.service.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.json.Json;
import dev.tally.kafka.OffsetLookup;
import dev.tally.mysql.HistoryQuery;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings.Role;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** For the portal alone: from when a counter has counted as it does now, and counting again. */
record RecountRoutes(
    TableExecutor database,
    Supplier<Catalog> catalog,
    WriteWatch writes,
    InputCuts cuts,
    OffsetLookup offsets) {
  private static final String ONE = "/portal/counters/{name}";

  /** An entry holds two definitions, each of up to 512 KiB. */
  private static final int PAGE = 20;

  List<Route> routes() {
    return List.of(
        // Unlike the history, it names nobody.
        Route.get(ONE + "/changes", Role.READ, this::changes),
        Route.get(ONE + "/recount", Role.ADMIN, this::prospect),
        Route.post(ONE + "/recount", Role.ADMIN, this::recount));
  }

  private CompletableFuture<Reply> changes(Request request) {
    Counter counter = inForce(request);
    CountingChanges changes = new CountingChanges(counter.definition());
    return addOlder(changes, counter.id(), Integer.MAX_VALUE, request)
        .thenApply(done -> Reply.json(changes.toJson()));
  }

  private CompletableFuture<Void> addOlder(
      CountingChanges changes, int counterId, int before, Request request) {
    request.client().throwIfGone();
    return database
        .recordedHistory(new HistoryQuery(null, counterId, before, PAGE))
        .thenCompose(
            page -> {
              page.forEach(changes::addOlder);
              return page.size() < PAGE
                  ? completedFuture(null)
                  : addOlder(changes, counterId, page.get(PAGE - 1).id(), request);
            });
  }

  /** Why it cannot be counted again, and how much of its past there is to count. */
  private CompletableFuture<Reply> prospect(Request request) {
    Counter counter = inForce(request);
    String obstacle = CounterEdits.whyNoRecount(counter, catalog.get());
    boolean erased = CounterEdits.hasOwnErasure(counter, catalog.get());
    return offsets
        .heldPast(cuts.topicsOf(counter.definition()))
        .handle(
            (past, failure) -> {
              if (failure != null) {
                throw new Problem(Problem.Code.UNAVAILABLE, "Kafka did not answer.");
              }
              return Reply.json(
                  Json.object()
                      .put("obstacle", obstacle)
                      .put("erased", erased)
                      .put("whole", past.whole())
                      .put("oldest", past.oldestSecond()));
            });
  }

  private CompletableFuture<Reply> recount(Request request) {
    return database
        .write(
            request.tokenName(),
            table ->
                new CounterEdits(table, catalog.get())
                    .recount(request.path("name"), request.header("If-Match")))
        .thenCompose(writes::settled)
        .thenApply(counter -> counter.toReply(200, writes.position()));
  }

  private Counter inForce(Request request) {
    Catalog known = catalog.get();
    Counter counter = known.byName(request.path("name"));
    if (counter == null) {
      throw Problem.noCounter(known, request.path("name"));
    }
    return counter;
  }
}
