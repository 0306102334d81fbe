package dev.tally.service.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.Erasure;
import dev.tally.counter.InputCut;
import dev.tally.counter.KeyPattern;
import dev.tally.json.Decimals;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import dev.tally.mysql.ErasureStatements;
import dev.tally.mysql.ErasureStatements.Outcome;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.service.http.WorkerThreads;
import dev.tally.settings.Settings.Role;
import dev.tally.store.StoreFailure;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@code /v1/erasures} routes. Dry runs take turns on one thread, to spare the store. */
final class ErasureRoutes implements AutoCloseable {
  private static final String ALL = "/v1/erasures";

  /** Every reader of the counters topic holds those that are not yet forgotten. */
  private static final int MOST_REMEMBERED = 10_000;

  private static final int MOST_REMEMBERED_MEGABYTES = 32;
  private static final int WAITING_DRY_RUNS = 16;

  private final TableExecutor database;
  private final Supplier<Catalog> catalog;
  private final InputCuts cuts;
  private final ErasureOutcomes outcomes;
  private final ExecutorService dryRuns =
      WorkerThreads.bounded("tally-dry-run", 1, WAITING_DRY_RUNS, "Too many dry runs are waiting.");

  ErasureRoutes(Supplier<Catalog> catalog, InputCuts cuts, ErasureOutcomes outcomes) {
    this.catalog = catalog;
    this.cuts = cuts;
    this.outcomes = outcomes;
    database = outcomes.database();
  }

  List<Route> routes() {
    return List.of(
        Route.post(ALL, Role.ADMIN, this::erase), Route.get(ALL + "/{id}", Role.ADMIN, this::show));
  }

  @Override
  public void close() {
    dryRuns.shutdownNow();
  }

  private CompletableFuture<Reply> erase(Request request) {
    Catalog known = catalog.get();
    ErasureRequest asked = ErasureRequest.read(request.json(), known);
    if (asked.dryRun()) {
      return CompletableFuture.supplyAsync(
              () -> dryRun(asked.patterns(known), request.client()), dryRuns)
          .exceptionally(ErasureRoutes::refuse);
    }
    return database
        .readErasures(ErasureStatements::lastId)
        .thenCompose(
            lastSeen ->
                cuts.ofAll()
                    .thenCompose(
                        cut ->
                            database.writeErasures(
                                table -> insert(table, asked, cut, lastSeen, request.tokenName()))))
        .thenApply(
            id ->
                Reply.json(202, Json.object().put("id", id))
                    .withHeader("Location", ALL + "/" + id));
  }

  /** {@code cut} was taken after the table's last id was {@code lastSeen}. */
  private long insert(
      ErasureStatements table,
      ErasureRequest asked,
      InputCut cut,
      long lastSeen,
      @Nullable String by)
      throws SQLException {
    requireRoom(table.backlog());
    long last = table.lastId();
    Erasure rival =
        last == lastSeen ? null : table.byId(last).map(found -> found.row().erasure()).orElse(null);
    Instant now = outcomes.clock().instant();
    long id =
        Math.max(
            now.toEpochMilli(), Math.addExact(Math.max(last, catalog.get().lastErasureId()), 1));
    table.insert(
        asked.toErasure(id, rival == null ? cut : InputCuts.notBehind(cut, rival.cut())), by, now);
    return id;
  }

  private static void requireRoom(ErasureStatements.Backlog backlog) {
    if (backlog.erasures() >= MOST_REMEMBERED
        || backlog.bytes() >= MOST_REMEMBERED_MEGABYTES << 20) {
      throw new Problem(
          Problem.Code.CONFLICT,
          ("%s erasures are not yet forgotten, and the limit is %s, or %s MB of requests. Tally forgets one once it is done,"
                  + " rollup.amendWindow has passed, and Kafka holds no event from before it.")
              .formatted(backlog.erasures(), MOST_REMEMBERED, MOST_REMEMBERED_MEGABYTES));
    }
  }

  private Reply dryRun(Map<Counter, KeyPattern> patterns, ClientPresence client) {
    ArrayNode counters = Json.MAPPER.createArrayNode();
    long all = 0;
    for (Map.Entry<Counter, KeyPattern> one : patterns.entrySet()) {
      long keys = KeyCensus.count(outcomes.store(), one.getKey().id(), one.getValue(), client);
      counters.addObject().put("counter", one.getKey().name()).put("keys", keys);
      all += keys;
    }
    return Reply.json(Json.object().put("keys", all).set("counters", counters));
  }

  private CompletableFuture<Reply> show(Request request) {
    long id = Decimals.natural(request.path("id"));
    if (id < 0) {
      throw new InvalidInput("id", "must be the number that POST " + ALL + " gave");
    }
    return outcomes
        .of(id, catalog.get())
        .thenApply(
            outcome ->
                Reply.json(
                    Json.object()
                        .put("id", id)
                        .put("state", outcome.isPresent() ? "done" : "running")
                        .put("keys", outcome.map(Outcome::keys).orElse(0L))))
        .exceptionally(ErasureRoutes::refuse);
  }

  private static Reply refuse(Throwable failure) {
    throw failure.getCause() instanceof StoreFailure away
        ? new Problem(Problem.Code.UNAVAILABLE, String.valueOf(away.getMessage()))
        : Problem.of(failure);
  }
}
