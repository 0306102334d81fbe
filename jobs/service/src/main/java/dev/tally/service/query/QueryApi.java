package dev.tally.service.query;

import dev.tally.kafka.CatalogFollower;
import dev.tally.kafka.OffsetLookup;
import dev.tally.scylla.StoreReader;
import dev.tally.service.alerts.AlertsApi;
import dev.tally.service.http.Api;
import dev.tally.service.http.CatalogGate;
import dev.tally.service.http.HttpService;
import dev.tally.service.http.Route;
import dev.tally.service.http.WorkerThreads;
import dev.tally.service.query.read.ReadPath;
import dev.tally.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The read service, to mount on an {@link HttpService}. It needs neither Flink nor MySQL. */
@SuppressWarnings("FutureReturnValueIgnored") // Timed tasks run until close, and report no result.
public final class QueryApi implements Api, AutoCloseable {
  private static final long PROBE_MILLIS = 100;
  private static final long STATUS_SECONDS = 5;
  private static final long FIRST_CONTACT_SECONDS = 10;

  private final ScheduledExecutorService timer = WorkerThreads.timer("tally-query-timer");
  private final CatalogGate catalog;
  private final CompletableFuture<Void> storeTried;
  private final OffsetLookup offsetRanges;
  private final ReadPath reads;
  private final Clock clock;
  private final Inspections inspections;
  private final StatusWatch status;
  private final RejectedRoute rejected;
  private final ActivityRoutes activity;
  private final AlertsApi alerts;

  /** Waits for no server. The follower and the store stay the caller's to close. */
  public QueryApi(Settings settings, CatalogFollower counters, StoreReader store, Clock clock) {
    catalog = new CatalogGate(counters.ready(), counters::catalog);
    offsetRanges = new OffsetLookup(settings.kafka());
    Executor soon = task -> timer.schedule(task, PROBE_MILLIS, TimeUnit.MILLISECONDS);
    reads = new ReadPath(store, settings.query(), System::nanoTime, soon);
    this.clock = clock;
    alerts = new AlertsApi(settings, catalog, clock);
    inspections = new Inspections(settings, store, alerts, clock);
    status =
        new StatusWatch(
            settings, reads::jobProgress, offsetRanges::survey, inspections::findings, clock);
    inspections.start(status::jobIsQuiet);
    rejected = new RejectedRoute(settings, catalog);
    activity = new ActivityRoutes(catalog, reads.shared(store::activity));
    storeTried =
        store
            .firstAttempt()
            .thenCompose(ended -> reads.probe())
            .completeOnTimeout(null, FIRST_CONTACT_SECONDS, TimeUnit.SECONDS);
    storeTried.thenRun(this::keepGaugesCurrent);
  }

  @Override
  public List<Route> routes() {
    List<Route> routes = new ArrayList<>(new CountRoutes(catalog, reads, clock).routes());
    routes.add(new SeriesRoute(catalog, reads, clock).route());
    routes.addAll(new KeyRoutes(catalog, reads, clock).routes());
    routes.add(new TotalsRoute(catalog, reads, clock).route());
    routes.add(new LinesRoute(catalog, reads, clock).route());
    routes.addAll(activity.routes());
    routes.add(status.route());
    routes.add(rejected.route());
    routes.addAll(alerts.routes());
    return routes;
  }

  /** The store need not have answered, but a healthy one has had the time to. */
  @Override
  public boolean isReady() {
    return catalog.isOpen() && storeTried.isDone() && alerts.isReady();
  }

  @Override
  public void measure(MeterRegistry meters) {
    reads.measure(meters);
    status.measure(meters);
    alerts.measure(meters);
  }

  @Override
  public void stop() {
    alerts.stop();
  }

  @Override
  public void close() {
    stop();
    timer.shutdownNow();
    inspections.close();
    rejected.close();
    offsetRanges.close();
  }

  private void keepGaugesCurrent() {
    timer.scheduleWithFixedDelay(status::current, 0, STATUS_SECONDS, TimeUnit.SECONDS);
  }
}
