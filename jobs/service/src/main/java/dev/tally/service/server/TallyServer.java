package dev.tally.service.server;

import dev.tally.kafka.CatalogFollower;
import dev.tally.scylla.StoreReader;
import dev.tally.service.admin.AdminApi;
import dev.tally.service.admin.ErasureStore;
import dev.tally.service.http.Api;
import dev.tally.service.http.HttpService;
import dev.tally.service.ingest.IngestApi;
import dev.tally.service.load.LoadApi;
import dev.tally.service.portal.PortalPages;
import dev.tally.service.query.QueryApi;
import dev.tally.settings.Settings;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the HTTP service together from its parts, which share one catalog and one store session. */
public final class TallyServer {
  /** What a process can serve alone. The portal comes with the admin and ingest routes. */
  public enum Half {
    QUERY,
    PORTAL
  }

  /** What the caller does for as long as the service is to run. */
  public interface WhileServing {
    void run(HttpService service) throws Exception;
  }

  private TallyServer() {}

  /** Waits for no server. {@code only} is null for the whole service. */
  public static void serve(Settings settings, @Nullable Half only, WhileServing caller)
      throws Exception {
    Clock clock = Clock.systemUTC();
    boolean portal = only != Half.QUERY;
    try (var counters = CatalogFollower.startPersistent(settings.kafka());
        var store = StoreReader.start(settings.store(), settings.query().storeTimeout());
        var query = only == Half.PORTAL ? null : new QueryApi(settings, counters, store, clock);
        var admin =
            portal
                ? new AdminApi(settings, counters, store::jobProgress, ErasureStore.of(store))
                : null;
        var ingest =
            portal ? new IngestApi(settings.kafka(), counters, store::jobProgress, clock) : null;
        var loads = ingest == null ? null : LoadApi.of(settings.kafka(), ingest, clock)) {
      PortalPages pages = portal ? new PortalPages(settings.http()) : null;
      List<Api> parts =
          Stream.<Api>of(query, admin, ingest, loads, pages).filter(Objects::nonNull).toList();
      caller.run(HttpService.start(settings.http(), settings.auth(), parts));
    }
  }
}
