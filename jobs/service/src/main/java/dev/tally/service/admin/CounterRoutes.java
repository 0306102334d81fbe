package dev.tally.service.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import dev.tally.mysql.CounterRow;
import dev.tally.service.admin.CounterView.CounterStatus;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings.Role;
import dev.tally.store.InputPosition;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The {@code /v1/counters} routes. A write answers once it has taken effect, or after 10 s. */
record CounterRoutes(TableExecutor database, Supplier<Catalog> catalog, StoredPosition job) {
  private static final String ALL = "/v1/counters";
  private static final String ONE = ALL + "/{name}";
  private static final long PATIENCE_MILLIS = 10_000;

  /** Checks never block, so they run on the timer's thread. */
  private static final Executor SOON =
      CompletableFuture.delayedExecutor(50, MILLISECONDS, Runnable::run);

  List<Route> routes() {
    return List.of(
        Route.get(ALL, Role.READ, request -> list()),
        Route.post(ALL, Role.ADMIN, this::create),
        Route.get(ONE, Role.READ, request -> show(request.path("name"))),
        Route.patch(ONE, Role.ADMIN, this::edit),
        Route.delete(ONE, Role.ADMIN, this::delete));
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
        .thenCombine(job.read(), (counter, position) -> Reply.json(counter.toJson(position)));
  }

  private CompletableFuture<Reply> create(Request request) {
    CounterDefinition definition = CounterJson.read(request.json());
    return database
        .write(
            request.tokenName(), table -> new CounterEdits(table, catalog.get()).create(definition))
        .thenCompose(this::settle)
        .thenApply(
            counter -> {
              InputPosition position = job.last();
              CounterStatus status = counter.status(position);
              boolean live = status != CounterStatus.PENDING && status != CounterStatus.INVALID;
              return Reply.json(live ? 201 : 202, counter.toJson(position))
                  .withHeader("Location", ALL + "/" + definition.name());
            });
  }

  private CompletableFuture<Reply> edit(Request request) {
    var changes = request.json();
    return database
        .write(
            request.tokenName(),
            table -> new CounterEdits(table, catalog.get()).edit(request.path("name"), changes))
        .thenCompose(this::settle)
        .thenApply(counter -> Reply.json(counter.toJson(job.last())));
  }

  private CompletableFuture<Reply> delete(Request request) {
    return database
        .write(
            request.tokenName(),
            table -> new CounterEdits(table, catalog.get()).delete(request.path("name")))
        .thenCompose(id -> await(() -> catalog.get().isDeleted(id)))
        .thenApply(waited -> Reply.noContent());
  }

  /** The counter once it is no longer pending, or as it stands when patience ends. */
  private CompletableFuture<CounterView> settle(CounterRow written) {
    Settling settling = new Settling(written);
    return await(settling::isOver).thenApply(waited -> settling.view());
  }

  /** Follows one written row. A later edit may overtake it, and then that edit is awaited. */
  private final class Settling {
    private volatile CounterRow row;
    private volatile boolean deleted;
    private CompletableFuture<?> refresh = completedFuture(null);

    Settling(CounterRow row) {
      this.row = row;
    }

    CounterView view() {
      return CounterView.of(row, catalog.get());
    }

    /** Starts a look at whatever is awaited, and leaves its result for the next call. */
    boolean isOver() {
      CounterView view = view();
      if (deleted || view.status(job.last()) != CounterStatus.PENDING) {
        return true;
      }
      if (refresh.isDone()) {
        refresh = view.answer() == null ? reread() : job.read();
      }
      return false;
    }

    private CompletableFuture<?> reread() {
      return database
          .read(table -> table.byId(row.id()))
          .thenAccept(now -> now.ifPresentOrElse(found -> row = found, () -> deleted = true));
    }
  }

  private static CompletableFuture<Void> await(BooleanSupplier condition) {
    return await(condition, System.nanoTime() + MILLISECONDS.toNanos(PATIENCE_MILLIS));
  }

  private static CompletableFuture<Void> await(BooleanSupplier condition, long deadline) {
    return condition.getAsBoolean() || System.nanoTime() - deadline >= 0
        ? completedFuture(null)
        : CompletableFuture.runAsync(() -> {}, SOON)
            .thenCompose(later -> await(condition, deadline));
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
