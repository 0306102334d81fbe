package dev.tally.service.query.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.counter.Counter;
import dev.tally.service.http.Problem;
import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells from the job's progress whether a closed range is final. A range that is not closed costs
 * nothing. Thread-safe.
 */
final class Finality {
  /** What was final stays so until the catalog reopens it, so an old "yes" is still true. */
  private static final long YES_LASTS_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final String JOB = "rollup";

  /** The job's stored position, and the monotonic time by which it had been read. */
  private record Sighting(@Nullable InputPosition stored, long nanos) {
    OptionalLong finalAt(Counter counter, long to) {
      return stored != null && endsBy(to, stored.finalBefore(counter))
          ? OptionalLong.of(nanos)
          : OptionalLong.empty();
    }
  }

  private final LongSupplier nanos;
  private final RecentLoads<String, Sighting> sightings;

  Finality(
      LongSupplier nanos,
      SharedLoads.Loader<String, JobProgress> progress,
      BooleanSupplier mayRenew) {
    this.nanos = nanos;
    sightings =
        new RecentLoads<>(
            nanos,
            (job, beginning) ->
                progress
                    .load(job, beginning)
                    .thenApply(read -> new Sighting(read.stored(), nanos.getAsLong())),
            mayRenew,
            1,
            (job, sighting) -> 1);
  }

  /** Whether a range with this end is closed, and so may be final. */
  static boolean isClosed(Counter counter, long to) {
    return endsBy(to, counter.definition().closings().last().before());
  }

  /**
   * The monotonic time at which a closed range was seen to be final, or nothing if it is not yet. A
   * "no" comes from a query that began after the arrival, so a client that was just told that its
   * close is done gets a "yes".
   *
   * @param refusal why the request may not wait for the store, or null if it may
   */
  CompletableFuture<OptionalLong> seenFinalAt(
      Counter counter, long to, long arrival, Supplier<@Nullable Problem> refusal) {
    Sighting recent = sightings.ifKept(JOB, arrival, YES_LASTS_NANOS);
    OptionalLong seen = recent == null ? OptionalLong.empty() : recent.finalAt(counter, to);
    return seen.isPresent()
        ? completedFuture(seen)
        : sightings
            .get(JOB, arrival, 0, job -> refusal.get())
            .thenApply(now -> now.finalAt(counter, to));
  }

  /** For a request that is admitted already, and shares none of its later queries. */
  CompletableFuture<Boolean> isFinal(Counter counter, long to) {
    return isClosed(counter, to)
        ? seenFinalAt(counter, to, nanos.getAsLong(), () -> null).thenApply(OptionalLong::isPresent)
        : completedFuture(false);
  }

  /** An edge of 0 stands for none. */
  private static boolean endsBy(long to, long edge) {
    return edge != 0 && to <= edge;
  }
}
