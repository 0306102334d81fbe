package dev.tally.service.admin.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.CounterDefinition;
import dev.tally.formats.RecordSchemas;
import dev.tally.kafka.RecentEvents;
import dev.tally.kafka.Topics;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.service.http.WorkerThreads;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@code /v1/preview} and {@code /v1/event-types}. Requests take turns on one thread and share one
 * sample, so however many people type, they cost a core at most. Both show whole events, which is
 * more than the role {@code read} may see. Their twins under {@code /portal/} are private to the
 * pages, which supply the events of a file.
 */
public final class PreviewRoutes implements AutoCloseable {
  private static final int WAITING = 32;
  private static final int MAX_SUPPLIED_BYTES = 2 << 20;
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** The sample is null if Kafka did not answer. Those who queued meanwhile need not ask again. */
  private record Taken(@Nullable EventSample sample, long at) {}

  private final Settings settings;
  private final Supplier<Catalog> catalog;
  private final RecordSchemas schemas;
  private final ExecutorService thread =
      WorkerThreads.bounded("tally-preview", 1, WAITING, "Too many previews are waiting.");

  /** Only the thread touches it. */
  private @Nullable Taken taken;

  public PreviewRoutes(Settings settings, Supplier<Catalog> catalog) {
    this.settings = settings;
    this.catalog = catalog;
    schemas = new RecordSchemas(settings);
  }

  public List<Route> routes() {
    return List.of(
        Route.post("/v1/preview", Role.ADMIN, this::preview),
        Route.get(
                "/v1/event-types",
                Role.ADMIN,
                request ->
                    withSample(
                        request.client(),
                        sample -> EventTypes.of(sample, request.parameter("first"))))
            .withParameters("first"),
        onSupplied("/portal/event-types", (body, sample) -> EventTypes.of(sample)),
        onSupplied("/portal/preview", this::previewSupplied));
  }

  @Override
  public void close() {
    thread.shutdownNow();
    schemas.close();
  }

  private CompletableFuture<Reply> preview(Request request) {
    Catalog inForce = catalog.get();
    CounterDefinition draft = DraftPreview.draft(request.json(), inForce);
    return withSample(
        request.client(), sample -> DraftPreview.of(draft, sample, inForce, Instant.now()));
  }

  private JsonNode previewSupplied(JsonNode body, EventSample sample) {
    Catalog inForce = catalog.get();
    CounterDefinition draft = DraftPreview.draft(body.path("counter"), inForce);
    return DraftPreview.of(draft, sample, inForce, Instant.now());
  }

  /** A route whose body has the sample in {@code events}. */
  private Route onSupplied(String path, BiFunction<JsonNode, EventSample, JsonNode> answer) {
    Route.Endpoint endpoint =
        request ->
            CompletableFuture.supplyAsync(
                () -> {
                  request.client().throwIfGone();
                  JsonNode body = request.json();
                  EventSample sample =
                      EventSample.supplied(body.path("events"), Instant.now(), settings, schemas);
                  return Reply.json(answer.apply(body, sample));
                },
                thread);
    return Route.post(path, Role.ADMIN, endpoint).withMaxBodyBytes(MAX_SUPPLIED_BYTES);
  }

  private CompletableFuture<Reply> withSample(
      ClientPresence client, Function<EventSample, JsonNode> answer) {
    long arrival = System.nanoTime();
    return CompletableFuture.supplyAsync(
        () -> {
          client.throwIfGone();
          // A sample is seen through once begun, since those who wait behind will share it.
          EventSample sample = sample(arrival);
          client.throwIfGone();
          return Reply.json(answer.apply(sample));
        },
        thread);
  }

  private EventSample sample(long arrival) {
    if (taken == null || arrival - taken.at > FRESH_NANOS) {
      // Let go of the old sample first, so that two are never held.
      taken = null;
      EventSample fresh =
          RecentEvents.of(settings.kafka(), Topics.counted(settings))
              .map(events -> EventSample.of(events, settings, schemas))
              .orElse(null);
      taken = new Taken(fresh, System.nanoTime());
    }
    EventSample sample = taken.sample;
    if (sample == null) {
      throw new Problem(Problem.Code.UNAVAILABLE, "Kafka did not answer.");
    }
    return sample;
  }
}
