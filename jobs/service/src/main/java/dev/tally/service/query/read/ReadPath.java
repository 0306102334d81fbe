package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.tally.counter.Counter;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.MemoryBudget;
import dev.tally.service.http.Problem;
import dev.tally.service.http.WorkerThreads;
import dev.tally.settings.Settings;
import dev.tally.store.BucketRead;
import dev.tally.store.BucketSource;
import dev.tally.store.FoldedBuckets;
import dev.tally.store.JobProgress;
import dev.tally.store.StoredBucket;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * All that lies between a query and the store, in this order: the line cache, admission, shared
 * loads, the queues, and the breaker with its retries. Thread-safe, and nothing in it blocks. A
 * read that cannot be answered fails with a {@link Problem}.
 */
public final class ReadPath {
  /** A request has at most this many lookups under way, so a large batch starves nobody. */
  private static final int LOOKUPS_AT_ONCE = 64;

  /**
   * Lookups let in for each store query that may run. The rest of them wait in the queue. By
   * default that is a tenth of a second at 20,000 lookups a second, so a shorter pause refuses
   * nobody.
   */
  private static final int ADMITTED_PER_QUERY = 8;

  /**
   * A query that can bring more is large. It waits for its bytes apart, and delays no small one.
   */
  private static final long SMALL_QUERY_BYTES = 64 << 10;

  /** The bytes of large queries under way, for each store query that may run. */
  private static final long LARGE_BYTES_PER_QUERY = 32 << 10;

  /** With this many times those bytes waiting, a request's first large query is refused. */
  private static final int LARGE_BACKLOG = 64;

  /** What is let in is seen through, and the backlog's limit keeps the wait far below this. */
  private static final Duration LARGE_PATIENCE = Duration.ofSeconds(30);

  /** Series get one part in this many of the heap, and so do batches. Scans are sized by it. */
  private static final int HEAP_PARTS = 12;

  private static final long PERIOD_LISTS = 10_000;

  final ReadAdmission admission;
  final StoreBreaker breaker;
  final SeriesQueue series;
  final ScanQueue scans;
  final SharedLoads<BucketRead, List<StoredBucket>> buckets;
  final SharedLoads<BucketRead, FoldedBuckets> slices;
  final RecentLoads<LineKey, CacheLine> lines;
  final RecentLoads<Integer, List<Integer>> periods;
  final Finality finality;
  final SparseCounters sparse = new SparseCounters();
  final LongAdder lookups = new LongAdder();
  final LongAdder scannedKeys = new LongAdder();

  private final BucketSource store;
  private final LongSupplier nanos;
  private final ReadQueue queue;
  private final ReadQueue largeQueries;
  private final MemoryBudget memory;
  private final int window;

  /**
   * @param nanos a monotonic clock
   * @param soon runs a task after a short pause, to probe a store that is away and to watch waiting
   *     scans
   */
  public ReadPath(BucketSource store, Settings.Query settings, LongSupplier nanos, Executor soon) {
    this(
        store,
        settings,
        Runtime.getRuntime().maxMemory() / HEAP_PARTS,
        nanos,
        soon,
        WorkerThreads.onDemand("tally-scan"));
  }

  ReadPath(
      BucketSource store,
      Settings.Query settings,
      long memoryBytes,
      LongSupplier nanos,
      Executor soon,
      Executor scanWorker) {
    this.store = store;
    memory = new MemoryBudget(memoryBytes, nanos);
    this.nanos = nanos;
    window = Math.min(LOOKUPS_AT_ONCE, settings.storeConcurrency());
    largeQueries =
        new ReadQueue(settings.storeConcurrency() * LARGE_BYTES_PER_QUERY, LARGE_PATIENCE, nanos);
    admission =
        new ReadAdmission(
            settings.storeConcurrency() * ADMITTED_PER_QUERY,
            memory,
            () -> !largeQueries.hasBacklogOf(LARGE_BACKLOG));
    series = new SeriesQueue(memoryBytes, nanos, admission.shed);
    breaker = new StoreBreaker(store, soon);
    queue = new ReadQueue(settings.storeConcurrency(), settings.storeTimeout(), nanos);
    scans =
        new ScanQueue(
            settings.storeConcurrency(),
            memoryBytes,
            nanos,
            scanWorker,
            soon,
            lookups,
            admission.shed);
    buckets =
        new SharedLoads<>(
            nanos, queued(BucketRead::maxBytes, store::buckets), (read, loaded) -> {});
    slices =
        new SharedLoads<>(nanos, queued(BucketRead::maxBytes, store::folded), (read, loaded) -> {});
    lines =
        new RecentLoads<>(
            nanos,
            queued(name -> name.read().maxBytes(), this::line),
            this::hasSpareRoom,
            (long) settings.cacheMegabytes() << 20,
            (name, line) -> line.weight(name));
    periods =
        new RecentLoads<>(
            nanos,
            queued(id -> 0, store::periods),
            this::hasSpareRoom,
            PERIOD_LISTS,
            (id, list) -> 1);
    finality =
        new Finality(nanos, queued(job -> 0, job -> store.jobProgress()), this::hasSpareRoom);
  }

  /**
   * Serves one request: applies a step to each of its items, a few at a time, and gives the results
   * in order. It fails with the first step that does.
   */
  public <T, R> CompletableFuture<List<R>> each(
      List<T> items, ReadTerms terms, BiFunction<RequestReader, T, CompletableFuture<R>> step) {
    int lookupsAtOnce = Math.min(items.size(), window);
    ReadAdmission.Ticket ticket = admission.ticket(lookupsAtOnce, terms.heldBytes());
    RequestReader reading =
        new RequestReader(this, ticket, terms, nanos.getAsLong(), lookupsAtOnce);
    return Fanout.map(items, window, item -> step.apply(reading, item))
        .whenComplete((results, failure) -> ticket.leave());
  }

  /**
   * The refusal if the store has no room and the request needs it, or else null. This costs a
   * fraction of a refusal by {@link #each}, which matters when most requests are refused.
   */
  public @Nullable Problem shedIf(BooleanSupplier needsStore) {
    if (!admission.isFull() || !needsStore.getAsBoolean()) {
      return null;
    }
    admission.shed.increment();
    return ReadAdmission.overloaded();
  }

  /**
   * Serves one request on many of a counter's keys. It is admitted once, however many it reads, and
   * passes over the cache, which it would only flush. Once the work has completed, the reader can
   * still be read from: the answer's sender then accounts for what that holds.
   */
  public <R> CompletableFuture<R> scan(
      Counter counter,
      Instant now,
      ClientPresence client,
      Function<ScanReader, CompletableFuture<R>> work) {
    Problem refusal = shedIf(() -> true);
    return refusal != null
        ? failedFuture(refusal)
        : scans.admit(
            client, lease -> work.apply(new ScanReader(this, counter, now, client, lease)));
  }

  /** A scan's query, in its turn among those of scans and then among all. */
  <V> CompletableFuture<V> forScan(
      int places,
      long bytes,
      ClientPresence client,
      Function<BucketSource, CompletableFuture<V>> query) {
    return scans.query(
        places,
        bytes,
        () -> {
          client.throwIfGone();
          return queue.submit(() -> breaker.read(() -> query.apply(store)));
        });
  }

  int keyShards() {
    return store.keyShards();
  }

  static boolean isLarge(long queryBytes) {
    return queryBytes > SMALL_QUERY_BYTES;
  }

  /** Passes the queue, so that an overloaded service can still say how the job is doing. */
  public CompletableFuture<JobProgress> jobProgress() {
    return breaker.watch(store::jobProgress);
  }

  /** Gives a small query that all its callers share, with one under way at most. */
  public <V> Supplier<CompletableFuture<V>> shared(Supplier<CompletableFuture<V>> query) {
    SharedLoads<Supplier<CompletableFuture<V>>, V> loads =
        new SharedLoads<>(nanos, queued(same -> 0, Supplier::get), (same, loaded) -> {});
    return () -> loads.load(query, nanos.getAsLong()).thenApply(SharedLoads.Loaded::value);
  }

  /** Tries the store once, and completes whatever comes of it. */
  public CompletableFuture<Void> probe() {
    return breaker.probe();
  }

  public void measure(MeterRegistry meters) {
    FunctionCounter.builder(
            "tally.lookups", this, path -> path.lookups.sum() + path.scannedKeys.sum())
        .description("Ranges asked for")
        .register(meters);
    count(meters, "tally.requests.shed", "Requests refused as overloaded", admission.shed);
    count(meters, "tally.store.reads", "Store queries for lookups, with retries", breaker.reads);
    count(meters, "tally.store.retries", "Store queries that were repeats", breaker.retries);
    count(meters, "tally.store.failures", "Store queries that failed", breaker.failures);
    count(meters, "tally.cache.hits", "Lines found fresh in the cache", lines.hits);
    count(meters, "tally.cache.misses", "Lines that had to be awaited", lines.misses);
    gauge(meters, "tally.cache.bytes", "The cache's estimated size", lines::weight);
    gauge(meters, "tally.store.running", "Store queries under way", queue::running);
    gauge(meters, "tally.store.queued", "Store queries waiting their turn", queue::waiting);
    gauge(meters, "tally.store.up", "0 while the store is away", () -> breaker.isOpen() ? 0 : 1);
    MemoryBudget.measure(
        meters, "queries", () -> memory.heldBytes() + series.heldBytes() + scans.heldBytes());
  }

  private CompletableFuture<CacheLine> line(LineKey name) {
    return store
        .buckets(name.read())
        .thenApply(found -> new CacheLine(name.counter().aggregation(), found));
  }

  private boolean hasSpareRoom() {
    return !breaker.isOpen() && queue.waiting() == 0 && largeQueries.waiting() == 0;
  }

  private <K, V> SharedLoads.Loader<K, V> queued(
      ToLongFunction<K> bytes, Function<K, CompletableFuture<V>> query) {
    return (key, beginning) ->
        inTurn(
            bytes.applyAsLong(key),
            () -> {
              beginning.run();
              return breaker.read(() -> query.apply(key));
            });
  }

  private <V> CompletableFuture<V> inTurn(long bytes, Supplier<CompletableFuture<V>> query) {
    return isLarge(bytes)
        ? largeQueries.submit(bytes, () -> queue.submit(query))
        : queue.submit(query);
  }

  private static void count(MeterRegistry meters, String name, String help, LongAdder count) {
    FunctionCounter.builder(name, count, LongAdder::doubleValue).description(help).register(meters);
  }

  private static void gauge(MeterRegistry meters, String name, String help, Supplier<Number> now) {
    Gauge.builder(name, now).description(help).register(meters);
  }
}
