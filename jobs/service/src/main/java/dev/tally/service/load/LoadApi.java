package dev.tally.service.load;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.files.send.Destination;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import dev.tally.service.http.Api;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.service.http.StreamedBody;
import dev.tally.service.http.WorkerThreads;
import dev.tally.service.ingest.IngestApi;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code POST /portal/files}, which checks or sends a file as {@code tally send} does. {@code
 * src/types/load.d.ts} is its contract. Each load has a thread, which is interrupted if its client
 * goes.
 */
public final class LoadApi implements Api, AutoCloseable {
  public static final int MAX_FILE_BYTES = 1 << 30;

  /** So many files may be arriving, waiting or being read. */
  static final int LOADS = 4;

  private static final Logger LOG = LoggerFactory.getLogger(LoadApi.class);
  private static final String BUSY = "Too many files are being loaded. Try again in a moment.";
  private static final long STOP_SECONDS = 5;

  /** Gives each load its way to the rest of the service. */
  interface Destinations {
    /** {@code onLeft} is told how many records the job has yet to count. */
    Destination open(boolean mayRead, ClientPresence client, LongConsumer onLeft);
  }

  private final Destinations destinations;
  private final LoadLimits limits;
  private final Clock clock;
  private final Semaphore places = new Semaphore(LOADS);
  private final ReadingTurns turns = new ReadingTurns();
  private final MarkedLoads marked = new MarkedLoads();
  private final ExecutorService workers = WorkerThreads.bounded("tally-load", LOADS, LOADS, BUSY);

  LoadApi(Destinations destinations, LoadLimits limits, Clock clock) {
    this.destinations = destinations;
    this.limits = limits;
    this.clock = clock;
    LoadFolder.removeAbandoned(limits.folder());
  }

  /** {@code ingest} stays the caller's to close. */
  public static LoadApi of(Settings.Kafka kafka, IngestApi ingest, Clock clock) {
    return new LoadApi(
        (mayRead, client, onLeft) -> new LocalDestination(kafka, ingest, mayRead, client, onLeft),
        LoadLimits.ofProcess(),
        clock);
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.post("/portal/files", Role.INGEST, this::accept)
            .withParameters(LoadRequest.parameters())
            .withMaxBodyBytes(limits.fileBytes())
            .withStreamedBody(),
        Route.delete("/portal/files", Role.INGEST, this::askToStop).withParameters("once"));
  }

  @Override
  public void measure(MeterRegistry meters) {
    Gauge.builder("tally.file.loads", this::underWay)
        .description("Files from the portal that are arriving, waiting or being read")
        .register(meters);
  }

  /** Gives the loads a moment to remove their files. */
  @Override
  public void stop() {
    workers.shutdownNow();
    try {
      var unused = workers.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    stop();
  }

  int underWay() {
    return LOADS - places.availablePermits();
  }

  private CompletableFuture<Reply> accept(Request request) {
    LoadRequest asked = LoadRequest.of(request);
    // A repeat that found no place, or no room on the disk, would be told that nothing was sent.
    marked.requireNew(asked.once());
    ClientPresence client = request.client();
    LoadAnswer answer = new LoadAnswer();
    Destination destination =
        destinations.open(request.hasRole().test(Role.READ), client, answer.progress()::left);
    FileLoad load = new FileLoad(asked, destination, answer.progress(), clock);
    StreamedBody body = requireNonNull(request.stream());
    FutureTask<ObjectNode> work = new FutureTask<>(() -> run(asked, body, load, answer));
    if (!places.tryAcquire()) {
      throw new Problem(Problem.Code.OVERLOADED, BUSY);
    }
    workers.execute(() -> finish(work, answer));
    client.whenGone(() -> work.cancel(/* mayInterruptIfRunning= */ true));
    return answer.reply();
  }

  private CompletableFuture<Reply> askToStop(Request request) {
    String once = LoadRequest.onceOf(request);
    if (once == null) {
      throw new InvalidInput("once", "is required");
    }
    return CompletableFuture.completedFuture(
        marked.stop(once) ? Reply.noContent() : Reply.json(Json.object().put("begun", false)));
  }

  /** The place is free and the file is gone before the client hears of the end. */
  private void finish(FutureTask<ObjectNode> work, LoadAnswer answer) {
    work.run();
    places.release();
    answer.end(work);
  }

  private ObjectNode run(LoadRequest asked, StreamedBody body, FileLoad load, LoadAnswer answer)
      throws InterruptedException {
    try (LoadFolder folder = LoadFolder.in(limits.folder())) {
      try (OutputStream out = Files.newOutputStream(folder.file())) {
        body.copyTo(out, limits.patience());
      }
      marked.begin(asked.once(), load::stop);
      try {
        answer.begin();
        return load.run(folder.file(), limits.reading(folder.path()), turns);
      } finally {
        marked.end(asked.once());
      }
    } catch (IOException e) {
      LOG.warn("Cannot keep a file in {}: {}", limits.folder(), e.toString());
      throw new Problem(
          Problem.Code.UNAVAILABLE,
          "The service has no room for the file on its disk. Its log has the cause.");
    }
  }
}
