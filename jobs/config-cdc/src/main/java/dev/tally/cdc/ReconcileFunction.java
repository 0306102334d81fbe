package dev.tally.cdc;

import dev.tally.counter.CounterRecord;
import dev.tally.kafka.CatalogFollower;
import dev.tally.mysql.TableChange;
import dev.tally.settings.Settings;
import java.time.Clock;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns changes of the table into records for the topic, as JSON. */
final class ReconcileFunction extends RichFlatMapFunction<TableChange, String> {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcileFunction.class);

  private final Settings.Kafka kafka;
  private transient @Nullable Reconciler reconciler;
  private transient ReconcileMetrics metrics;

  ReconcileFunction(Settings.Kafka kafka) {
    this.kafka = kafka;
  }

  @Override
  public void open(OpenContext context) {
    metrics = new ReconcileMetrics(getRuntimeContext().getMetricGroup());
  }

  @Override
  public void flatMap(TableChange change, Collector<String> out)
      throws ExecutionException, InterruptedException {
    if (reconciler == null) {
      // Read as late as can be, so that the last attempt's final write has landed.
      try (CatalogFollower topic = CatalogFollower.start(kafka)) {
        topic.ready().get();
        reconciler = new Reconciler(topic.catalog(), Clock.systemUTC());
      }
    }
    for (CounterRecord record : reconciler.apply(change)) {
      if (record.error() != null) {
        LOG.warn("Counter {} is invalid: {}", record.id(), record.error());
      }
      out.collect(record.toJson());
    }
    metrics.applied(reconciler);
  }
}
