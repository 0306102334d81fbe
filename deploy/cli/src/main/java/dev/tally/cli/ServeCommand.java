package dev.tally.cli;

import dev.tally.http.Api;
import dev.tally.http.HttpService;
import dev.tally.kafka.CatalogFollower;
import dev.tally.portal.Pages;
import dev.tally.portal.PortalApi;
import dev.tally.portal.ingest.IngestApi;
import dev.tally.query.QueryApi;
import dev.tally.scylla.StoreReader;
import dev.tally.settings.Settings;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Runs the HTTP service against existing servers.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ServeCommand implements Callable<Integer> {
  enum Part {
    QUERY,
    PORTAL
  }

  @Spec private CommandSpec spec;
  @Mixin private ConfigOption config;

  @Option(names = "--only", paramLabel = "query|portal", description = "Serves one part alone.")
  private @Nullable Part only;

  @Override
  public Integer call() throws Exception {
    // logback.xml reads these when the first logger is made.
    System.getProperties().putIfAbsent("tally.log.level", "INFO");
    System.getProperties().putIfAbsent("tally.log.libraries", "ERROR");
    Settings settings = config.settings();
    try (var counters = CatalogFollower.start(settings.kafka());
        var store = StoreReader.start(settings.store(), settings.query().storeTimeout());
        var query =
            only == Part.PORTAL
                ? null
                : new QueryApi(settings, counters, store, Clock.systemUTC());
        var portal =
            only == Part.QUERY ? null : new PortalApi(settings, counters, store::standing);
        var ingest =
            only == Part.QUERY
                ? null
                : new IngestApi(settings.kafka(), counters, store::standing, Clock.systemUTC())) {
      Pages pages = only == Part.QUERY ? null : new Pages(settings.http());
      List<Api> parts =
          Stream.<Api>of(query, portal, ingest, pages).filter(Objects::nonNull).toList();
      HttpService service = HttpService.start(settings.http(), settings.auth(), parts);
      String address = settings.http().host() + ", port " + service.port();
      spec.commandLine().getOut().println("Serving HTTP on " + address + ".");
      UntilSignalled.run(() -> Thread.currentThread().join(), service::close);
    }
    return ExitCode.OK;
  }
}
