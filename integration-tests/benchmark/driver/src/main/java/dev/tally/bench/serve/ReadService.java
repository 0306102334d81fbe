package dev.tally.bench.serve;

import com.datastax.oss.driver.api.core.CqlSession;
import dev.tally.bench.contender.Control;
import dev.tally.bench.contender.Message;
import dev.tally.kafka.CatalogFollower;
import dev.tally.scylla.StoreReader;
import dev.tally.service.http.Api;
import dev.tally.service.http.HttpService;
import dev.tally.service.query.QueryApi;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** The JVM that runs a reader, Tally's or the stock one, on Tally's HTTP server. */
public final class ReadService implements Control.Subject {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private volatile Instant now = Instant.EPOCH;

  /** Stands still at the time that the driver last gave. */
  private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);

  private MeterRegistry meters = new SimpleMeterRegistry();
  private List<Api> mounted = List.of();

  private ReadService() {}

  public static void main(String[] args) throws IOException {
    Control.serve(new ReadService());
  }

  @Override
  public Message start(Message command) {
    Settings settings = SettingsLoader.load(Path.of(command.text("settings")), Map.of());
    Api api = command.flag("stock") ? stock(settings, command) : tally(settings, command);
    mounted = List.of(api);
    meters = new SimpleMeterRegistry();
    api.measure(meters);
    return Message.DONE.with(
        "port", kept(HttpService.start(settings.http(), settings.auth(), mounted)).port());
  }

  /** Also sets the service's clock, if the command has a time. */
  @Override
  public Message status(Message command) {
    if (command.has("now")) {
      now = Instant.ofEpochSecond(command.number("now"));
    }
    return Message.DONE
        .with("ready", mounted.stream().allMatch(Api::isReady))
        .with("storeReads", (long) meters.get("tally.store.reads").functionCounter().count());
  }

  @Override
  public void stop() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  private Api tally(Settings settings, Message command) {
    Duration timeout = settings.query().storeTimeout();
    StoreReader store =
        kept(StoreReader.start(settings.store(), timeout, command.flag("bypassCache")));
    return kept(
        new QueryApi(settings, kept(CatalogFollower.start(settings.kafka())), store, clock));
  }

  private Api stock(Settings settings, Message command) {
    CqlSession session = kept(Cql.connect(settings.store(), settings.query().storeTimeout()));
    ResultCache cache =
        command.has("redis") ? new ResultCache((int) command.number("redis")) : null;
    return new StockReader(
        session, settings.store().keyspace(), command.flag("bypassCache"), cache, clock);
  }

  private <T extends AutoCloseable> T kept(T resource) {
    open.push(resource);
    return resource;
  }
}
