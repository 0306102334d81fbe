package dev.tally.service.query;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import dev.tally.service.http.Api;
import dev.tally.service.http.HttpService;
import dev.tally.service.query.read.ReadPath;
import dev.tally.settings.Settings;
import dev.tally.store.RunActivity;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** Calls the query routes over real HTTP, on a store in memory. */
final class Analyst implements AutoCloseable {
  static final long NOW = Instant.parse("2026-06-15T12:00:00Z").getEpochSecond();
  static final long DAY = 86_400;

  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final MemoryStore store = new MemoryStore();

  volatile Optional<RunActivity> activity = Optional.empty();
  private final HttpService service;
  private volatile Catalog catalog = Catalog.EMPTY;

  Analyst() {
    Settings settings = Settings.DEFAULTS;
    ReadPath reads = new ReadPath(store, settings.query(), System::nanoTime, probe -> {});
    Clock clock = Clock.fixed(Instant.ofEpochSecond(NOW), ZoneOffset.UTC);
    Api series = () -> List.of(new SeriesRoute(() -> catalog, reads, clock).route());
    Api totals = () -> List.of(new TotalsRoute(() -> catalog, reads, clock).route());
    Api lines = () -> List.of(new LinesRoute(() -> catalog, reads, clock).route());
    Api activities =
        new ActivityRoutes(() -> catalog, reads.shared(() -> completedFuture(activity)))::routes;
    Api counts = new CountRoutes(() -> catalog, reads, clock)::routes;
    Api keys = new KeyRoutes(() -> catalog, reads, clock)::routes;
    service =
        HttpService.start(
            Settings.DEFAULTS.with("http.port", 0).http(),
            settings.auth(),
            List.of(series, keys, totals, counts, lines, activities));
  }

  /** Makes {@code c}, with keys {@code c:<k>}, the only counter. */
  Counter define(String aggregation, String more) {
    Counter counter = MemoryStore.counter(1, "c", aggregation, more);
    catalog = Catalog.of(List.of(counter));
    return counter;
  }

  void know(Counter... counters) {
    catalog = Catalog.of(List.of(counters));
  }

  int port() {
    return service.port();
  }

  /** The same with another template. */
  Counter define(String aggregation, String template, String more) {
    ObjectNode json = CounterJson.write(define(aggregation, more).definition());
    Counter counter = Counter.of(1, CounterJson.read(json.put("template", template)));
    catalog = Catalog.of(List.of(counter));
    return counter;
  }

  HttpResponse<String> get(String path, String accept) throws Exception {
    URI url = URI.create("http://127.0.0.1:" + service.port() + "/v1/" + path);
    return CLIENT.send(
        HttpRequest.newBuilder(url).header("Accept", accept).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  JsonNode post(String path, String body) throws Exception {
    URI url = URI.create("http://127.0.0.1:" + service.port() + "/v1/" + path);
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build();
    return Json.MAPPER.readTree(CLIENT.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  JsonNode json(String path) throws Exception {
    HttpResponse<String> response = get(path, "*/*");
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.MAPPER.readTree(response.body());
  }

  void isRefused(String path, int status, String cause) throws Exception {
    HttpResponse<String> response = get(path, "*/*");
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.body()).contains(cause);
  }

  @Override
  public void close() {
    service.close();
  }
}
