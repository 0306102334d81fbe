package dev.tally.service.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.counter.Catalog;
import dev.tally.counter.Closings;
import dev.tally.mysql.CounterRow;
import dev.tally.mysql.CounterStatements;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings.Role;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Closes a counter's past: it cuts the input, writes the closing to the counter's row, and waits
 * for the job. Kafka is asked outside the table's lock, so that its outage holds up no edit.
 */
record CloseRoute(
    TableExecutor database,
    Supplier<Catalog> catalog,
    StoredPosition job,
    InputCuts cuts,
    Clock clock) {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  Route route() {
    return Route.post("/v1/counters/{name}/close", Role.ADMIN, this::close);
  }

  private CompletableFuture<Reply> close(Request request) {
    CloseRequest asked = CloseRequest.read(request.json(), clock.instant());
    long arrivalNanos = System.nanoTime();
    return job.read()
        .thenCompose(position -> database.read(table -> plan(table, request, asked)))
        .thenCompose(plan -> plan.isWritten() ? completedFuture(plan) : write(plan, request))
        .thenCompose(
            written ->
                new ClosingWatch(
                        catalog, job, PATIENCE.minusNanos(System.nanoTime() - arrivalNanos))
                    .await(written, request.client()));
  }

  private CompletableFuture<ClosingPlan> write(ClosingPlan earlier, Request request) {
    return cuts.ofCounter(earlier.definition())
        .thenCompose(
            cut ->
                database.write(
                    request.tokenName(),
                    table -> {
                      ClosingPlan plan = plan(table, request, earlier.asked());
                      if (plan.isWritten()) {
                        return plan;
                      }
                      if (!Objects.equals(
                          plan.definition().eventType(), earlier.definition().eventType())) {
                        throw new Problem(
                            Problem.Code.CONFLICT,
                            "eventType: it changed during this request, so other topics may count. Ask again");
                      }
                      Closings closings = plan.closingsAfter(earlier, cut, clock.instant());
                      CounterRow row = table.close(plan.row().id(), closings);
                      return new ClosingPlan(row, plan.definition().with(closings), plan.asked());
                    }));
  }

  private ClosingPlan plan(CounterStatements table, Request request, CloseRequest asked)
      throws SQLException {
    Catalog known = catalog.get();
    CounterRow row = new CounterEdits(table, known).findUnderstood(request.path("name"));
    CounterTag.of(row).require(CounterRoutes.ifMatch(request));
    return ClosingPlan.of(row, known, job.last(), asked);
  }
}
