package dev.tally.service.alerts;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.json.InvalidInput;
import dev.tally.kafka.AlertTail;
import dev.tally.kafka.PublishedAlert;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.service.http.WorkerThreads;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code /v1/alerts}. Kafka's consumer blocks, so searches take turns on their own threads. */
final class AlertsRoute implements AutoCloseable {
  private static final int SEARCHES = 2;
  private static final int WAITING = 32;
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1_000;
  private static final int USUAL_ALERT_BYTES = 512;

  private static final Pattern OFFSET = Pattern.compile("[0-9]{1,18}");

  private final Settings.Kafka kafka;
  private final Supplier<Catalog> catalog;
  private final BooleanSupplier alertsAreInUse;
  private final ExecutorService searches =
      WorkerThreads.bounded(
          "tally-alerts", SEARCHES, WAITING, "Too many searches for alerts are under way.");

  AlertsRoute(Settings.Kafka kafka, Supplier<Catalog> catalog, BooleanSupplier alertsAreInUse) {
    this.kafka = kafka;
    this.catalog = catalog;
    this.alertsAreInUse = alertsAreInUse;
  }

  Route route() {
    return Route.get("/v1/alerts", Role.READ, this::list)
        .withParameters("counter", "limit", "after");
  }

  @Override
  public void close() {
    searches.shutdownNow();
  }

  private CompletableFuture<Reply> list(Request request) {
    int limit = request.integer("limit", 1, MAX_LIMIT, DEFAULT_LIMIT);
    String cursor = request.parameter("after");
    List<Long> after = cursor == null ? null : offsets(cursor);
    String name = request.parameter("counter");
    Integer counterId = name == null ? null : idOf(name);
    ClientPresence client = request.client();
    Predicate<PublishedAlert> wanted =
        alert -> {
          client.throwIfGone();
          return counterId == null || counterId.equals(alert.counterId());
        };
    return CompletableFuture.supplyAsync(
        () -> {
          client.throwIfGone();
          return reply(search(wanted, limit, after));
        },
        searches);
  }

  private int idOf(String name) {
    Catalog counters = catalog.get();
    Counter counter = counters.byName(name);
    if (counter == null) {
      throw Problem.noCounter(counters, name);
    }
    return counter.id();
  }

  private AlertTail.Page search(
      Predicate<PublishedAlert> wanted, int limit, @Nullable List<Long> after) {
    try {
      return AlertTail.search(kafka, wanted, limit, after)
          .orElseThrow(() -> new Problem(Problem.Code.UNAVAILABLE, "Kafka did not answer."));
    } catch (AlertTail.ReadDenied denied) {
      var unused = catalog.get(); // Until the counters are read, it only seems that none has rules.
      if (alertsAreInUse.getAsBoolean()) {
        throw new Problem(Problem.Code.UNAVAILABLE, String.valueOf(denied.getMessage()));
      }
      return new AlertTail.Page(List.of(), false, after == null ? List.of() : after);
    }
  }

  private static Reply reply(AlertTail.Page page) {
    return Reply.json(
        USUAL_ALERT_BYTES * (page.alerts().size() + 1),
        out -> {
          out.writeStartObject();
          out.writeArrayFieldStart("alerts");
          for (PublishedAlert alert : page.alerts()) {
            out.writeRawValue(alert.json());
          }
          out.writeEndArray();
          // An alert has only its counter's name, which another counter may have by now.
          out.writeArrayFieldStart("counterIds");
          for (PublishedAlert alert : page.alerts()) {
            Integer id = alert.counterId();
            if (id == null) {
              out.writeNull();
            } else {
              out.writeNumber(id);
            }
          }
          out.writeEndArray();
          if (page.more()) {
            out.writeBooleanField("more", true);
          }
          out.writeStringField("next", cursor(page.next()));
          out.writeEndObject();
        });
  }

  /** The offset of each partition in turn. Without a topic, it is the start of one to come. */
  private static String cursor(List<Long> offsets) {
    return offsets.isEmpty()
        ? "0"
        : offsets.stream().map(String::valueOf).collect(Collectors.joining("-"));
  }

  private static List<Long> offsets(String cursor) {
    List<String> parts = List.of(cursor.split("-", -1));
    if (!parts.stream().allMatch(OFFSET.asMatchPredicate())) {
      throw new InvalidInput("after", "must be the `next` of an earlier answer");
    }
    return parts.stream().map(Long::valueOf).toList();
  }
}
