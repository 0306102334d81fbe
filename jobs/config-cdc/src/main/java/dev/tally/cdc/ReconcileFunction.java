package dev.tally.cdc;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterRecord;
import dev.tally.counter.Erasure;
import dev.tally.mysql.TableChange;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.SerializableSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns changes of the tables into records for the topic. */
final class ReconcileFunction extends RichFlatMapFunction<TableChange, Publication> {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcileFunction.class);

  private final SerializableSupplier<CompletableFuture<Catalog>> topic;
  private final Duration keepDeleted;
  private transient @Nullable Reconciler reconciler;
  private transient @Nullable ErasureReconciler erasures;
  private transient ReconcileMetrics metrics;

  ReconcileFunction(SerializableSupplier<CompletableFuture<Catalog>> topic, Duration keepDeleted) {
    this.keepDeleted = keepDeleted;
    this.topic = topic;
  }

  @Override
  public void open(OpenContext context) {
    metrics = new ReconcileMetrics(getRuntimeContext().getMetricGroup());
  }

  @Override
  public void flatMap(TableChange change, Collector<Publication> out)
      throws ExecutionException, InterruptedException {
    if (reconciler == null || erasures == null) {
      // Read as late as can be, so that the last attempt's final write has landed.
      CompletableFuture<Catalog> reading = topic.get();
      try {
        reconciler = new Reconciler(reading.get(), keepDeleted, Clock.systemUTC());
        erasures = new ErasureReconciler(reading.get());
      } finally {
        reading.cancel(false);
      }
    }
    // While this job is down, a customer is erased and then a counter asks for a backfill. If the
    // counter came first, it would show that customer's keys for a while.
    for (Erasure erasure : erasures.apply(change.erasures())) {
      LOG.info("Erasure {} is {}", erasure.id(), erasure.isForgotten() ? "forgotten" : "asked for");
      out.collect(Publication.of(erasure));
    }
    for (CounterRecord record : reconciler.apply(change)) {
      if (record.error() != null) {
        LOG.warn("Counter {} is invalid: {}", record.id(), record.error());
      } else if (record.isKept()) {
        LOG.info(
            "Counter {} is deleted, and its totals are kept until {}",
            record.id(),
            Instant.ofEpochSecond(record.purgeAt()));
      }
      out.collect(Publication.of(record));
    }
    metrics.applied(change, reconciler);
  }
}
