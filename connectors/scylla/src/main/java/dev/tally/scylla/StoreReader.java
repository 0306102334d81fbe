package dev.tally.scylla;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import dev.tally.settings.Settings;
import dev.tally.store.BucketRead;
import dev.tally.store.BucketSource;
import dev.tally.store.FoldedBuckets;
import dev.tally.store.JobProgress;
import dev.tally.store.KeyRead;
import dev.tally.store.LedgerBlock;
import dev.tally.store.LedgerRead;
import dev.tally.store.ManyKeysRead;
import dev.tally.store.ManyKeysRead.KeyBucket;
import dev.tally.store.Obstacle;
import dev.tally.store.RunActivity;
import dev.tally.store.StoreFailure;
import dev.tally.store.StoredBucket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The HTTP service's one session with the store. It connects in the background and keeps trying, so
 * a service can start while the store is away. Until then every read fails at once. Thread-safe.
 */
public final class StoreReader implements BucketSource, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StoreReader.class);
  private static final long RECONNECT_MILLIS = 500;

  private record OpenStore(
      StoreSession session,
      BucketQueries queries,
      CqlCommitStore commits,
      LedgerRows lines,
      CqlKeyEraser erasures,
      ActivityRow activity) {}

  private final CompletableFuture<OpenStore> connection = new CompletableFuture<>();
  private final CompletableFuture<Void> firstAttempt = new CompletableFuture<>();
  private volatile String whyAway = "The service is still connecting to the store.";

  private final boolean bypassCache;

  private StoreReader(boolean bypassCache) {
    this.bypassCache = bypassCache;
  }

  /** Returns at once. The timeout applies to each query. */
  public static StoreReader start(Settings.Store store, Duration timeout) {
    return start(store, timeout, false);
  }

  /** To measure cold reads, buckets can come from disk, past the row cache. Only on Scylla. */
  public static StoreReader start(Settings.Store store, Duration timeout, boolean bypassCache) {
    StoreReader reader = new StoreReader(bypassCache);
    Thread thread = new Thread(() -> reader.keepConnecting(store, timeout), "tally-store-connect");
    thread.setDaemon(true);
    thread.start();
    return reader;
  }

  /** Completes when the first attempt to connect has ended, either way. */
  public CompletableFuture<Void> firstAttempt() {
    return firstAttempt.copy();
  }

  @Override
  public CompletableFuture<List<StoredBucket>> buckets(BucketRead read) {
    return ask(store -> store.queries.buckets(read));
  }

  @Override
  public CompletableFuture<FoldedBuckets> folded(BucketRead slice) {
    return ask(store -> store.queries.folded(slice));
  }

  @Override
  public CompletableFuture<List<KeyBucket>> bucketsOfKeys(ManyKeysRead read) {
    return ask(store -> store.queries.bucketsOfKeys(read));
  }

  @Override
  public CompletableFuture<List<Integer>> periods(int counterId) {
    return ask(store -> store.queries.periods(counterId));
  }

  @Override
  public int keyShards() {
    return KeyShards.COUNT;
  }

  @Override
  public CompletableFuture<List<String>> keys(KeyRead read) {
    return ask(store -> store.queries.keys(read));
  }

  @Override
  public CompletableFuture<JobProgress> jobProgress() {
    return ask(store -> store.commits.jobProgress());
  }

  @Override
  public CompletableFuture<List<LedgerBlock>> lines(LedgerRead read) {
    return ask(store -> store.lines.read(read));
  }

  /** How many keys an erasure has removed. The store forgets each after a week. */
  public CompletableFuture<Long> erasedKeys(long erasureId) {
    return ask(store -> store.erasures.erasedKeys(erasureId));
  }

  /** Empty until a job has said what became of its events. */
  public CompletableFuture<Optional<RunActivity>> activity() {
    return ask(store -> store.activity.read());
  }

  /** What the job has lately said that it waits for. */
  public CompletableFuture<List<Obstacle>> obstacles() {
    return ask(store -> ObstacleRows.read(store.session));
  }

  @Override
  public void close() {
    if (!connection.cancel(false)) {
      connection.join().session.close();
    }
  }

  private <T> CompletableFuture<T> ask(Function<OpenStore, CompletableFuture<T>> query) {
    if (!connection.isDone() || connection.isCancelled()) {
      return failedFuture(new StoreFailure(whyAway, false, null));
    }
    return connection.thenCompose(query).exceptionallyCompose(e -> failedFuture(translate(e)));
  }

  private static Throwable translate(Throwable failure) {
    Throwable cause = failure.getCause();
    if (failure instanceof CompletionException && cause != null) {
      return translate(cause);
    }
    if (failure instanceof DriverTimeoutException || failure instanceof ReadTimeoutException) {
      return new StoreFailure("The store did not answer in time.", false, failure);
    }
    if (failure instanceof QueryValidationException refusal) {
      return new StoreFailure(StoreRefusal.ofQuery(refusal), false, failure);
    }
    return failure instanceof DriverException
        ? new StoreFailure("The store cannot be reached, or too few replicas can.", true, failure)
        : failure;
  }

  private void keepConnecting(Settings.Store store, Duration timeout) {
    String logged = "";
    while (!connection.isDone()) {
      try {
        connect(store, timeout);
      } catch (RuntimeException e) {
        String why = String.valueOf(e.getMessage());
        whyAway = forClients(e);
        if (!logged.equals(whyAway)) {
          logged = whyAway;
          LOG.warn("Waiting for the store. {}", why);
        }
      }
      firstAttempt.complete(null);
      try {
        Thread.sleep(RECONNECT_MILLIS);
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  /** Only the schema check's message is written for users. The driver's names hosts. */
  private static String forClients(RuntimeException failure) {
    if (failure instanceof QueryValidationException refusal) {
      return StoreRefusal.ofQuery(refusal);
    }
    return failure instanceof IllegalStateException
        ? String.valueOf(failure.getMessage())
        : "The store cannot be reached.";
  }

  private void connect(Settings.Store store, Duration timeout) {
    OpenStore open = StoreSession.connect(store, timeout, this::open);
    if (!connection.complete(open)) {
      open.session.close();
    }
  }

  private OpenStore open(StoreSession session) {
    return new OpenStore(
        session,
        new BucketQueries(session, bypassCache),
        new CqlCommitStore(session),
        new LedgerRows(session),
        new CqlKeyEraser(session),
        new ActivityRow(session));
  }
}
