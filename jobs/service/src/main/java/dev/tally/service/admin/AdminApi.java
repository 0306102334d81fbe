package dev.tally.service.admin;

import dev.tally.kafka.CatalogFollower;
import dev.tally.kafka.OffsetLookup;
import dev.tally.scylla.CqlEraser;
import dev.tally.service.admin.preview.PreviewRoutes;
import dev.tally.service.http.Api;
import dev.tally.service.http.CatalogGate;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings;
import dev.tally.store.JobProgress;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Counter management, closing and erasing, to mount on an {@link
 * dev.tally.service.http.HttpService}.
 */
public final class AdminApi implements Api, AutoCloseable {
  private final CatalogGate catalog;
  private final TableExecutor database;
  private final List<Route> routes = new ArrayList<>();
  private final PreviewRoutes previews;

  private final OffsetLookup offsets;
  private final ErasureRoutes erasures;
  private final List<RepeatingTask> tasks;

  /**
   * Waits for no server.
   *
   * @param counters stays the caller's to close. Share it with the query routes of this process, so
   *     that they know every counter that reads {@code active}
   * @param jobProgress asks the store where the rollup job stands
   */
  public AdminApi(
      Settings settings,
      CatalogFollower counters,
      Supplier<CompletableFuture<JobProgress>> jobProgress,
      ErasureStore store) {
    catalog = new CatalogGate(counters.ready(), counters::catalog);
    database = new TableExecutor(settings.mysql());
    StoredPosition job = new StoredPosition(jobProgress);
    WriteWatch writes = new WriteWatch(database, catalog, job);
    routes.addAll(new CounterRoutes(database, catalog, job, writes).routes());
    routes.addAll(new KeptRoutes(database, catalog, writes).routes());
    previews = new PreviewRoutes(settings, catalog);
    routes.addAll(previews.routes());
    HistoryRoute history = new HistoryRoute(database);
    routes.add(history.route());
    Clock clock = Clock.systemUTC();
    offsets = new OffsetLookup(settings.kafka());
    InputCuts cuts = new InputCuts(settings, offsets::survey);
    routes.add(new CloseRoute(database, catalog, job, cuts, clock).route());
    routes.addAll(new RecountRoutes(database, catalog, writes, cuts, offsets).routes());
    ErasureOutcomes outcomes = new ErasureOutcomes(database, job, store, clock);
    erasures = new ErasureRoutes(catalog, cuts, outcomes);
    routes.addAll(erasures.routes());
    ErasureKeeper keeper = new ErasureKeeper(outcomes, cuts, settings.rollup().amendWindow());
    CqlEraser eraser = new CqlEraser(settings.store());
    CounterPurger purge = new CounterPurger(jobProgress, eraser, clock);
    tasks =
        List.of(
            new RepeatingTask("purge", () -> purge.pass(counters.catalog()), eraser::close),
            new RepeatingTask("history", () -> history.follow(counters.catalog()), () -> {}),
            new RepeatingTask("erasure-upkeep", () -> keeper.pass(counters.catalog()), () -> {}));
  }

  @Override
  public List<Route> routes() {
    return routes;
  }

  @Override
  public boolean isReady() {
    return catalog.isOpen();
  }

  @Override
  public void close() {
    tasks.forEach(RepeatingTask::close);
    previews.close();
    erasures.close();
    offsets.close();
    database.close();
  }
}
