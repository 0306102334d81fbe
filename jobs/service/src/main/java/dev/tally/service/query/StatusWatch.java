package dev.tally.service.query;

import dev.tally.kafka.Topics;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Route;
import dev.tally.service.query.read.SharedLoads;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import dev.tally.store.Extent;
import dev.tally.store.Partition;
import dev.tally.store.Standing;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@code /v1/status} and its gauges. It answers promptly whatever is down. */
final class StatusWatch {
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(15);
  private static final int MISSED_CHECKPOINTS = 5;
  private static final long KAFKA_MILLIS = 2_000;
  private static final long SILENT_KAFKA_MILLIS = 250;

  private final Supplier<CompletableFuture<Standing>> standing;
  private final Function<Set<String>, CompletableFuture<Map<Partition, Extent>>> extents;
  private final Clock clock;
  private final Set<String> topics;
  private final Duration patience;
  private final SharedLoads<StatusWatch, Status> checks;
  private volatile Status last = new Status(Status.State.STALLED, null, null, 0, null);
  private volatile boolean kafkaIsSilent;

  StatusWatch(
      Settings settings,
      Supplier<CompletableFuture<Standing>> standing,
      Function<Set<String>, CompletableFuture<Map<Partition, Extent>>> extents,
      Clock clock) {
    this.standing = standing;
    this.extents = extents;
    this.clock = clock;
    topics = Topics.counted(settings);
    Duration missed = settings.rollup().checkpointInterval().multipliedBy(MISSED_CHECKPOINTS);
    patience = Collections.max(List.of(LEAST_PATIENCE, missed));
    checks =
        new SharedLoads<>(
            System::nanoTime,
            (watch, beginning) -> {
              beginning.run();
              return watch.check();
            },
            (watch, status) -> last = status.value());
  }

  Route route() {
    return Route.get(
        "/v1/status", Role.READ, request -> current().thenApply(now -> Reply.json(now.toJson())));
  }

  /** From a check that begins after this call, so a lag of 0 covers all published before it. */
  CompletableFuture<Status> current() {
    return checks.load(this, System.nanoTime()).thenApply(SharedLoads.Loaded::value);
  }

  void measure(MeterRegistry meters) {
    Gauge.builder("tally.lag.seconds", this::lagSeconds)
        .description("Seconds since completeThrough")
        .register(meters);
    Gauge.builder("tally.lag.records", () -> last.lag())
        .description("Source records whose effect is not yet stored")
        .register(meters);
    for (Status.State state : Status.State.values()) {
      Gauge.builder("tally.job.state", () -> last.state() == state ? 1 : 0)
          .description("1 for the state that /v1/status shows")
          .tag("state", state.label())
          .register(meters);
    }
  }

  private double lagSeconds() {
    long through = last.completeThrough();
    return through == 0 ? Double.NaN : (double) Math.max(0, clock.millis() / 1_000 - through);
  }

  /** The store first: read in that order, an offset beyond Kafka's end is never a mere race. */
  private CompletableFuture<Status> check() {
    return standing
        .get()
        .thenCompose(
            recorded ->
                held()
                    .handle(
                        (held, silent) ->
                            Status.of(recorded, held, topics, clock.instant(), patience)))
        .exceptionally(
            failure ->
                new Status(
                    Status.State.STALLED,
                    Problem.of(failure).getMessage(),
                    null,
                    last.completeThrough(),
                    null));
  }

  private CompletableFuture<Map<Partition, Extent>> held() {
    long wait = kafkaIsSilent ? SILENT_KAFKA_MILLIS : KAFKA_MILLIS;
    return extents
        .apply(topics)
        .whenComplete((held, failure) -> kafkaIsSilent = failure != null)
        .copy()
        .orTimeout(wait, TimeUnit.MILLISECONDS);
  }
}
