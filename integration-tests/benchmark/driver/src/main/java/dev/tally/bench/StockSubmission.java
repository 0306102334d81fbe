package dev.tally.bench;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import dev.tally.bench.contender.Message;
import dev.tally.kafka.Topics;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The stock writer, or with {@code ceiling} the job that only parses. The writer records no
 * progress, so its events count as stored at its last acknowledged write, once it has gone quiet.
 */
final class StockSubmission implements WriteJob {
  /** Twice the time between two firings. */
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final int REQUESTS_FOR_EACH_SINK = 128;

  private final Contender jvm;
  private final Tables tables;
  private final Settings settings;
  private final boolean ceiling;
  private long eventsSeen;
  private long eventsSeenAt;

  StockSubmission(Contender jvm, Tables tables, Settings settings, boolean ceiling) {
    this.jvm = jvm;
    this.tables = tables;
    this.settings = settings;
    this.ceiling = ceiling;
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
  public Optional<Long> storedAt(long events, Message status) {
    long now = System.nanoTime();
    if (status.number("events") != eventsSeen) {
      eventsSeen = status.number("events");
      eventsSeenAt = now;
    }
    if (eventsSeen < events) {
      return Optional.empty();
    }
    if (ceiling) {
      return Optional.of(now);
    }
    long quiet = status.number("quietNanos");
    boolean isDone =
        status.number("writesUnderWay") == 0 && Math.min(quiet, now - eventsSeenAt) > QUIET_NANOS;
    return isDone ? Optional.of(now - quiet) : Optional.empty();
  }

  @Override
  public void check(Events events, Message status) {
    if (!ceiling) {
      tables
          .stockTotals()
          .forEach((table, totals) -> events.check("The stock " + table + " table", totals));
    } else if (status.number("bytesSeen") != events.bytes()) {
      throw new IllegalStateException(
          "The ceiling summed %d bytes, and the true total is %d."
              .formatted(status.number("bytesSeen"), events.bytes()));
    }
  }

  @Override
  public BoundStatement select(String key, Instant minute) {
    return tables
        .prepare("SELECT value FROM $ks.minutely WHERE key = ? AND start = ?")
        .bind(key, minute);
  }

  @Override
  public void close() {}
}
