package dev.tally.service.admin;

import dev.tally.counter.Catalog;
import dev.tally.kafka.CatalogFollower;
import dev.tally.scylla.CqlEraser;
import dev.tally.service.http.Api;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings;
import dev.tally.store.Standing;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Counter management, to mount on an {@link dev.tally.service.http.HttpService}. */
public final class PortalApi implements Api, AutoCloseable {
  private final CatalogFollower counters;
  private final CompletableFuture<Void> countersRead;
  private final Database database;
  private final CounterRoutes routes;
  private final PreviewRoutes previews;
  private final History history;
  private final List<Chore> chores;

  /**
   * Waits for no server.
   *
   * @param counters stays the caller's to close. Share it with the query routes of this process, so
   *     that they know every counter that reads {@code active}
   * @param standing asks the store where the rollup job stands, as {@code StoreReader::standing}
   */
  public PortalApi(
      Settings settings, CatalogFollower counters, Supplier<CompletableFuture<Standing>> standing) {
    this.counters = counters;
    countersRead = counters.ready();
    database = new Database(settings.mysql());
    routes = new CounterRoutes(database, this::catalog, new JobPosition(standing));
    previews = new PreviewRoutes(settings, this::catalog);
    history = new History(database);
    CqlEraser eraser = new CqlEraser(settings.store());
    Purge purge = new Purge(standing, eraser, Clock.systemUTC());
    chores =
        List.of(
            new Chore("purge", () -> purge.pass(counters.catalog()), eraser::close),
            new Chore("history", () -> history.follow(counters.catalog()), () -> {}));
  }

  @Override
  public List<Route> routes() {
    List<Route> all = new ArrayList<>(routes.routes());
    all.addAll(previews.routes());
    all.add(history.route());
    return all;
  }

  @Override
  public boolean isReady() {
    return countersRead.isDone() && !countersRead.isCompletedExceptionally();
  }

  @Override
  public void close() {
    chores.forEach(Chore::close);
    previews.close();
    database.close();
  }

  private Catalog catalog() {
    if (!isReady()) {
      throw new Problem(Problem.Code.UNAVAILABLE, "The counters have not been read from Kafka.");
    }
    return counters.catalog();
  }
}
