package dev.tally.service.ingest;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.event.CounterForecast;
import dev.tally.json.Json;
import dev.tally.kafka.CatalogFollower;
import dev.tally.kafka.EventWriter;
import dev.tally.kafka.OffsetLookup;
import dev.tally.kafka.OutgoingEvent;
import dev.tally.kafka.Topics;
import dev.tally.service.http.Api;
import dev.tally.service.http.CatalogGate;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.service.http.WorkerThreads;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes events over HTTP. It needs Kafka, and the store only for {@code wait=true}. */
public final class IngestApi implements Api, AutoCloseable {
  /** A thread holds a body unpacked and cut up, which is 26 MiB at most. */
  private static final long HEAP_BYTES_PER_THREAD = 128 << 20;

  private static final int MAX_THREADS = 8;
  private static final int QUEUED_REQUESTS = 1_024;
  private static final long KAFKA_SECONDS = 15;

  /** Events that are not handed over by then never are, and so are safe to send again. */
  private static final Duration HAND_OVER_WITHIN = Duration.ofSeconds(10);

  private static final String FULL = "Too many events are waiting. None of these was taken.";
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private final CatalogGate catalog;
  private final Clock clock;
  private final EventWriter writer;
  private final OffsetLookup offsetRanges;
  private final StoredWatch stored;
  private final ExecutorService workers =
      WorkerThreads.bounded("tally-ingest", threads(), QUEUED_REQUESTS, FULL);
  private final ThreadLocal<EventPrecheck> prechecks = ThreadLocal.withInitial(EventPrecheck::new);

  /**
   * Waits for no server.
   *
   * @param counters stays the caller's to close
   * @param jobProgress asks the store where the rollup job stands
   */
  public IngestApi(
      Settings.Kafka kafka,
      CatalogFollower counters,
      Supplier<CompletableFuture<JobProgress>> jobProgress,
      Clock clock) {
    this.clock = clock;
    catalog = new CatalogGate(counters.ready(), counters::catalog);
    writer = new EventWriter(kafka);
    offsetRanges = new OffsetLookup(kafka);
    List<String> topic = List.of(Topics.events(kafka));
    stored =
        new StoredWatch(
            () -> offsetRanges.of(topic),
            () ->
                jobProgress
                    .get()
                    .thenApply(
                        now -> Objects.requireNonNullElse(now.stored(), InputPosition.START)));
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.post("/v1/events", Role.INGEST, this::accept)
            .withParameters("counter", "wait", "dryRun")
            .withMaxBodyBytes(EventBody.MAX_BYTES)
            .withGzip(),
        Route.get(
            "/v1/events/fields",
            Role.INGEST,
            request -> completedFuture(Reply.json(fields(request.hasRole().test(Role.READ))))));
  }

  @Override
  public boolean isReady() {
    return catalog.isOpen();
  }

  @Override
  public void close() {
    workers.shutdownNow();
    stored.close();
    writer.close();
    offsetRanges.close();
  }

  /** The answer of {@code GET /v1/events/fields}. Throws a {@link Problem} as that route does. */
  public ObjectNode fields(boolean mayRead) {
    return CounterFields.toJson(catalog.get(), mayRead);
  }

  /** The answer of {@code POST /v1/events} to a plain body, for a caller in this process. */
  public CompletableFuture<ObjectNode> take(byte[] body, @Nullable String counter, boolean dryRun) {
    return take(() -> EventBody.split(body), counter, dryRun).thenApply(IngestReceipt::toJson);
  }

  /**
   * The answer of {@code wait=true} for no events.
   *
   * @param onLeft is told now and then how many records the job has yet to store
   */
  public CompletableFuture<ObjectNode> awaitStored(ClientPresence client, LongConsumer onLeft) {
    return stored
        .await(LONGEST_WAIT, client, onLeft)
        .thenApply(left -> withPending(Json.object(), left));
  }

  private CompletableFuture<Reply> accept(Request request) {
    boolean wait = request.isTrue("wait");
    ClientPresence client = request.client();
    return take(() -> eventsOf(request), request.parameter("counter"), request.isTrue("dryRun"))
        .thenCompose(
            receipt ->
                wait && !receipt.isDryRun()
                    ? onceStored(receipt, client)
                    : completedFuture(
                        Reply.json(receipt.isDryRun() ? 200 : 202, receipt.toJson())));
  }

  private static List<byte[]> eventsOf(Request request) {
    byte[] body = EventBody.unpack(request.body());
    byte[] binary = BinaryCloudEvent.toStructured(request::header, request.headerNames(), body);
    return binary == null ? EventBody.split(body) : List.of(binary);
  }

  /** {@code events} is called on a worker. */
  private CompletableFuture<IngestReceipt> take(
      Supplier<List<byte[]>> events, @Nullable String counter, boolean dryRun) {
    Catalog inForce = catalog.get();
    if (counter != null && inForce.byName(counter) == null) {
      throw Problem.noCounter(inForce, counter);
    }
    CompletableFuture<Void> acknowledged = new CompletableFuture<>();
    IngestReceipt receipt = dryRun ? dryRun(inForce, counter) : new IngestReceipt();
    long deadline = System.nanoTime() + HAND_OVER_WITHIN.toNanos();
    // It goes on if the client leaves, since one may send events and not wait for the answer.
    Future<?> task =
        workers.submit(() -> publish(events, counter, inForce, receipt, deadline, acknowledged));
    return acknowledged
        .orTimeout(KAFKA_SECONDS, TimeUnit.SECONDS)
        .exceptionallyCompose(
            failure -> {
              // The answer ends the body's lease, so no queue or blocked thread may keep the body.
              task.cancel(/* mayInterruptIfRunning= */ failure instanceof TimeoutException);
              return CompletableFuture.failedFuture(explain(failure));
            })
        .thenApply(done -> receipt);
  }

  private static IngestReceipt dryRun(Catalog inForce, @Nullable String counter) {
    if (inForce.notUnderstood() != null) {
      throw new Problem(Problem.Code.UNAVAILABLE, inForce.notUnderstood());
    }
    Counter only = counter == null ? null : inForce.byName(counter);
    return new IngestReceipt(
        new CounterForecast(only == null ? inForce : Catalog.of(List.of(only))));
  }

  private void publish(
      Supplier<List<byte[]>> events,
      @Nullable String counter,
      Catalog inForce,
      IngestReceipt receipt,
      long deadline,
      CompletableFuture<Void> acknowledged) {
    try {
      if (deadline - System.nanoTime() < 0) {
        throw new Problem(Problem.Code.OVERLOADED, FULL);
      }
      List<OutgoingEvent> records =
          prechecks.get().inspect(events.get(), inForce, counter, clock.instant(), receipt);
      Duration patience = Duration.ofNanos(deadline - System.nanoTime());
      if (receipt.isDryRun()) {
        acknowledged.complete(null);
      } else if (!writer.publish(records, counter, patience, acknowledged)) {
        throw new Problem(
            Problem.Code.OVERLOADED,
            "Kafka has yet to acknowledge earlier events. None of these was taken.");
      }
    } catch (InterruptedException e) {
      acknowledged.completeExceptionally(e);
    } catch (RuntimeException refused) {
      acknowledged.completeExceptionally(Problem.of(refused));
    }
  }

  private CompletableFuture<Reply> onceStored(IngestReceipt receipt, ClientPresence client) {
    return stored
        .await(LONGEST_WAIT, client)
        .thenApply(left -> withPending(receipt.toJson(), left))
        .thenApply(answer -> Reply.json(answer.has("pending") ? 202 : 200, answer));
  }

  private static ObjectNode withPending(ObjectNode answer, OptionalLong left) {
    return left.equals(OptionalLong.of(0))
        ? answer
        : answer.put("pending", left.isPresent() ? left.getAsLong() : null);
  }

  private static Problem explain(Throwable failure) {
    if (failure instanceof Problem refusal) {
      return refusal;
    }
    String how =
        failure instanceof TimeoutException
            ? " within " + KAFKA_SECONDS + " s"
            : " (" + failure.getClass().getSimpleName() + ")";
    return new Problem(
        Problem.Code.UNAVAILABLE,
        "Kafka did not acknowledge the events"
            + how
            + ". Some may still count, so only those with an id are safe to send again.");
  }

  private static int threads() {
    Runtime jvm = Runtime.getRuntime();
    long fit = Math.max(1, jvm.maxMemory() / HEAP_BYTES_PER_THREAD);
    return (int) Math.min(fit, Math.min(MAX_THREADS, jvm.availableProcessors()));
  }
}
