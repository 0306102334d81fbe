package dev.tally.service.query;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.event.RejectCode;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import dev.tally.kafka.ObstacleRecords;
import dev.tally.kafka.RejectedEvent;
import dev.tally.kafka.RejectedTail;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.service.http.WorkerThreads;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code /v1/rejected}. Kafka's consumer blocks, so searches take turns on their own threads. */
final class RejectedRoute implements AutoCloseable {
  private static final int SEARCHES = 2;
  private static final int WAITING = 8;
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1_000;

  /** Twice a full list of text. In JSON, a byte of a binary event can take six. */
  private static final int MAX_ANSWER_BYTES = 16 << 20;

  private final Settings settings;
  private final Supplier<Catalog> catalog;
  private final ExecutorService searches =
      WorkerThreads.bounded(
          "tally-rejected", SEARCHES, WAITING, "Too many searches for rejects are under way.");

  RejectedRoute(Settings settings, Supplier<Catalog> catalog) {
    this.settings = settings;
    this.catalog = catalog;
  }

  Route route() {
    return Route.get("/v1/rejected", Role.READ, this::list)
        .withParameters("counter", "meantFor", "code", "exceptCodes", "limit");
  }

  @Override
  public void close() {
    searches.shutdownNow();
  }

  private CompletableFuture<Reply> list(Request request) {
    Predicate<String> hasCode = codes(request);
    int limit = request.integer("limit", 1, MAX_LIMIT, DEFAULT_LIMIT);
    BiPredicate<RejectedEvent, Instant> concerns = concerning(request);
    ClientPresence client = request.client();
    BiPredicate<RejectedEvent, Instant> wanted =
        (reject, at) -> {
          client.throwIfGone();
          return !ObstacleRecords.isOne(reject)
              && hasCode.test(reject.code())
              && concerns.test(reject, at);
        };
    return CompletableFuture.supplyAsync(
        () -> {
          client.throwIfGone();
          return search(wanted, limit);
        },
        searches);
  }

  private static Predicate<String> codes(Request request) {
    String asked = request.parameter("code");
    String only = asked == null ? null : code("code", asked);
    String except = request.parameter("exceptCodes");
    List<String> unwanted =
        except == null
            ? List.of()
            : Stream.of(except.split(",", -1)).map(one -> code("exceptCodes", one)).toList();
    return code -> (only == null || only.equals(code)) && !unwanted.contains(code);
  }

  private static String code(String parameter, String asked) {
    return InvalidInput.oneOf(parameter, asked, RejectCode.values(), RejectCode::label).label();
  }

  private BiPredicate<RejectedEvent, Instant> concerning(Request request) {
    String counter = request.parameter("counter");
    String meantFor = request.parameter("meantFor");
    if (counter != null && meantFor != null) {
      throw new InvalidInput("meantFor", "cannot be given with `counter`");
    }
    if (meantFor != null) {
      return new StrayRejects(catalog.get(), meantFor, settings::sourceOf)::mayBeMeant;
    }
    return counter == null ? (reject, at) -> true : RejectOwners.by(counter, catalog);
  }

  private Reply search(BiPredicate<RejectedEvent, Instant> wanted, int limit) {
    RejectedTail.Found found =
        RejectedTail.search(settings.kafka(), wanted, limit)
            .orElseThrow(() -> new Problem(Problem.Code.UNAVAILABLE, "Kafka did not answer."));
    RejectOwners owners = RejectOwners.ifKnown(catalog);
    ObjectNode body = Json.object();
    ArrayNode rejected = body.putArray("rejected");
    long bytes = 0;
    for (RejectedTail.FoundReject reject : found.entries()) {
      ObjectNode json =
          Json.object()
              .put("code", reject.code())
              .put("message", reject.message())
              .put("origin", reject.origin())
              .put("counter", reject.counter())
              .put("time", reject.at().getEpochSecond())
              .put("event", reject.event())
              .put("truncated", reject.truncated());
      reject
          .attributes()
          .forEach((name, value) -> json.withObjectProperty("attributes").put(name, value));
      if (reject.counterId() != null) {
        json.put("counterId", reject.counterId());
      }
      if (owners != null) {
        owners.mark(reject, json);
      }
      bytes += Json.bytes(json).length;
      if (bytes > MAX_ANSWER_BYTES) {
        return Reply.json(body.put("exhaustive", false));
      }
      rejected.add(json);
    }
    return Reply.json(body.put("exhaustive", found.exhaustive()));
  }
}
