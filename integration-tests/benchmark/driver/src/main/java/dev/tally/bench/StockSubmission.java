package dev.tally.bench;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import dev.tally.bench.contender.EventShape;
import dev.tally.bench.contender.Message;
import dev.tally.kafka.Topics;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/**
 * The stock writer, the tuned one, or the job that only parses. A writer records no progress, so
 * its events count as stored at its last acknowledged write, once every sink has the closing
 * watermark.
 */
final class StockSubmission implements WriteJob {
  private static final int REQUESTS_FOR_EACH_SINK = 128;

  private final Contender jvm;
  private final Tables tables;
  private final Settings settings;
  private final WriterKind writer;
  private final EventShape shape;
  private final boolean ceiling;

  StockSubmission(
      Contender jvm, Tables tables, Settings settings, WriterKind writer, EventShape shape) {
    this.jvm = jvm;
    this.tables = tables;
    this.settings = settings;
    this.writer = writer;
    this.shape = shape;
    ceiling = writer == WriterKind.CEILING;
  }

  @Override
  public void start(Message command) throws IOException {
    if (!ceiling) {
      tables.empty(Tables.STOCK.keySet());
    }
    Settings.Store store = settings.store();
    Message job =
        command
            .with("ceiling", ceiling)
            .with("shape", shape)
            .with("tuned", writer == WriterKind.TUNED)
            .with("triggerSeconds", writer.triggerSeconds)
            .with("topic", Topics.events(settings.kafka()))
            .with("dedupeWindow", settings.rollup().dedupeWindow())
            .withAll("kafka.", BenchServers.kafkaProperties(settings))
            .withAll(
                "store.",
                Map.of(
                    "hosts",
                    String.join(",", store.hosts()),
                    "port",
                    store.port(),
                    "datacenter",
                    store.datacenter(),
                    "keyspace",
                    store.keyspace(),
                    "concurrency",
                    REQUESTS_FOR_EACH_SINK));
    if (store.user() != null && store.password() != null) {
      job = job.with("store.user", store.user()).with("store.password", store.password().reveal());
    }
    jvm.ask(job);
  }

  @Override
  public Optional<Long> storedAt(Feed feed, Message status) {
    long now = System.nanoTime();
    if (status.number("events") < feed.sent()) {
      return Optional.empty();
    }
    if (ceiling) {
      return Optional.of(now);
    }
    boolean isDone =
        status.number("watermarkMillis") >= feed.closedThrough().toEpochMilli()
            && status.number("writesUnderWay") == 0;
    return isDone ? Optional.of(now - status.number("quietNanos")) : Optional.empty();
  }

  @Override
  public void check(TrueTotals totals, Feed feed, Message status) {
    if (!ceiling) {
      tables.checkStock(writer.toString(), totals, shape);
    } else if (status.number("centsSeen") != feed.cents()) {
      throw new IllegalStateException(
          "The ceiling summed %d cents, and the true total is %d."
              .formatted(status.number("centsSeen"), feed.cents()));
    }
  }

  @Override
  public BoundStatement select(String key, int year) {
    return tables.prepare("SELECT value FROM $ks.minutely WHERE key = ?").bind(key);
  }

  @Override
  public void close() {}
}
