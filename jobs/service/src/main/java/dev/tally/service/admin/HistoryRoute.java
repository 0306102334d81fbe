package dev.tally.service.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.FieldChanges;
import dev.tally.json.Json;
import dev.tally.mysql.CounterChange;
import dev.tally.mysql.HistoryQuery;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings.Role;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Serves {@code /v1/history}, and keeps it up with plain SQL. */
final class HistoryRoute {
  private static final int MAX_LIMIT = 100;
  private static final int DEFAULT_LIMIT = 20;

  private final TableExecutor database;
  private long recordedVersion;

  HistoryRoute(TableExecutor database) {
    this.database = database;
  }

  /** It names tokens and accounts, which is more than the role {@code read} may see. */
  Route route() {
    return Route.get("/v1/history", Role.ADMIN, this::answer)
        .withParameters("counter", "counterId", "before", "limit");
  }

  /** Looks at the table if the config job has seen it change. It blocks, and is for one thread. */
  void follow(Catalog catalog) throws ExecutionException, InterruptedException {
    if (catalog.version() != recordedVersion) {
      database.recordSql().get();
      recordedVersion = catalog.version();
    }
  }

  /** A number above every id leaves nothing out. */
  static int before(Request request) {
    String text = request.parameter("before");
    boolean isAboveAll =
        text != null && text.matches("[1-9][0-9]*") && Double.parseDouble(text) > Integer.MAX_VALUE;
    return isAboveAll
        ? Integer.MAX_VALUE
        : request.integer("before", 1, Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  private CompletableFuture<Reply> answer(Request request) {
    int counterId = request.integer("counterId", 1, Integer.MAX_VALUE, 0);
    return database
        .history(
            new HistoryQuery(
                request.parameter("counter"),
                counterId == 0 ? null : counterId,
                before(request),
                request.integer("limit", 1, MAX_LIMIT, DEFAULT_LIMIT)))
        .thenApply(
            changes -> {
              ObjectNode json = Json.object();
              ArrayNode list = json.putArray("changes");
              changes.forEach(change -> describe(change, list.addObject()));
              return Reply.json(json);
            });
  }

  private static void describe(CounterChange change, ObjectNode json) {
    JsonNode from = change.before();
    JsonNode to = change.after();
    json.put("id", change.id())
        .put("time", change.time().getEpochSecond())
        .put("counter", change.name())
        .put("counterId", change.counterId())
        .put("action", action(change))
        .put("via", change.via())
        .put("by", change.by());
    if (from != null && to != null) {
      FieldChanges edit = FieldChanges.between(from, to);
      from = edit.from();
      to = edit.to();
    }
    json.set("from", from);
    json.set("to", to);
  }

  private static String action(CounterChange change) {
    if (change.after() == null) {
      return change.before() == null ? "purged" : "deleted";
    }
    return change.before() == null ? "created" : "edited";
  }
}
