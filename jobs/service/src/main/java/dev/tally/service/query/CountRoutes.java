package dev.tally.service.query;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.JsonMembers;
import dev.tally.json.InvalidInput;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.service.query.CountOutcome.Counted;
import dev.tally.service.query.CountOutcome.Failed;
import dev.tally.service.query.read.ReadPath;
import dev.tally.service.query.read.ReadTerms;
import dev.tally.service.query.read.RequestReader;
import dev.tally.settings.Settings.Role;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** {@code /v1/count} and {@code /v1/counts}. */
record CountRoutes(Supplier<Catalog> catalog, ReadPath reads, Clock clock) {
  private static final int MAX_QUERIES = 1_000;

  /** A full batch of the longest keys, even with each character written as an escape. */
  private static final int MAX_BATCH_BYTES = 8 << 20;

  private static final int NODE_BYTES = 128;
  private static final int RESULT_BYTES = 640;

  private static final Pattern NO_CACHE = Pattern.compile("(?i)(^|,)\\s*no-cache\\s*(,|$)");

  List<Route> routes() {
    return List.of(
        Route.get("/v1/count", Role.READ, this::fromUrl)
            .withParameters(Lookup.PARAMETERS.toArray(String[]::new)),
        Route.post("/v1/count", Role.READ, this::fromBody),
        Route.post("/v1/counts", Role.READ, this::batch).withMaxBodyBytes(MAX_BATCH_BYTES));
  }

  private CompletableFuture<Reply> fromUrl(Request request) {
    Instant now = clock.instant();
    return single(request, Lookup.ofUrl(request, catalog.get(), now), now);
  }

  private CompletableFuture<Reply> fromBody(Request request) {
    Instant now = clock.instant();
    return single(request, Lookup.ofJson(request.json(), catalog.get(), now), now);
  }

  private CompletableFuture<Reply> single(Request request, Lookup lookup, Instant now) {
    ReadTerms terms = new ReadTerms(now, wantsFresh(request), 0, request.client());
    return reads
        .each(List.of(lookup), terms, CountRoutes::count)
        .thenApply(counted -> counted.get(0).toReply());
  }

  private CompletableFuture<Reply> batch(Request request) {
    Catalog counters = catalog.get();
    Instant now = clock.instant();
    boolean fresh = wantsFresh(request);
    Predicate<JsonNode> needsStore = query -> needsStore(query, fresh, counters, now);
    // The first query usually settles a refusal, and then the rest is never parsed.
    Problem shed = reads.shedIf(() -> needsStore.test(request.firstElementOf("queries")));
    if (shed != null) {
      return failedFuture(shed);
    }
    List<JsonNode> queries = queries(request.json());
    shed = reads.shedIf(() -> queries.stream().anyMatch(needsStore));
    if (shed != null) {
      return failedFuture(shed);
    }
    long bytes = 2L * request.body().length + heldBytes(queries);
    return reads
        .each(
            queries,
            new ReadTerms(now, fresh, bytes, request.client()),
            (reading, query) -> outcome(reading, query, counters, now))
        .thenApply(CountRoutes::results);
  }

  /** What the parsed queries and their results take, beside their text. */
  private static long heldBytes(List<JsonNode> queries) {
    long bytes = 0;
    for (JsonNode query : queries) {
      bytes += RESULT_BYTES + NODE_BYTES * nodes(query);
    }
    return bytes;
  }

  private static long nodes(JsonNode json) {
    if (!json.isContainerNode()) {
      return 1;
    }
    long nodes = 1;
    for (JsonNode child : json) {
      nodes += nodes(child);
    }
    return nodes;
  }

  private static boolean needsStore(JsonNode query, boolean fresh, Catalog counters, Instant now) {
    try {
      Lookup lookup = Lookup.ofJson(query, counters, now);
      return !RequestReader.mayBeCached(lookup.target().counter(), lookup.bounds().to(), fresh);
    } catch (InvalidInput | Problem unanswerable) {
      return false;
    }
  }

  private static List<JsonNode> queries(JsonNode body) {
    var unused = new JsonMembers("body", "", body, List.of("queries"));
    JsonNode queries = body.path("queries");
    if (!queries.isArray()) {
      throw new InvalidInput("queries", "is required, and must be an array");
    }
    if (queries.size() > MAX_QUERIES) {
      throw new Problem(
          Problem.Code.TOO_LARGE,
          "queries: has " + queries.size() + " entries, and the limit is " + MAX_QUERIES);
    }
    List<JsonNode> each = new ArrayList<>(queries.size());
    queries.forEach(each::add);
    return each;
  }

  private static CompletableFuture<CountOutcome> count(RequestReader reading, Lookup lookup) {
    QueryTarget target = lookup.target();
    QueryBounds bounds = lookup.bounds();
    return reading.checkingFinality(
        target.counter(),
        bounds.to(),
        (reader, isFinal) ->
            reader
                .total(target.counter(), target.key(), bounds.from(), bounds.to())
                .thenApply(total -> new Counted(lookup, total, isFinal)));
  }

  /** It never fails, so that no query of a batch harms another. */
  private static CompletableFuture<CountOutcome> outcome(
      RequestReader reading, JsonNode query, Catalog counters, Instant now) {
    try {
      return count(reading, Lookup.ofJson(query, counters, now))
          .exceptionally(failure -> new Failed(Problem.of(failure)));
    } catch (RuntimeException failure) {
      return completedFuture(new Failed(Problem.of(failure)));
    }
  }

  /** A batch with nothing to show but refusals is refused, so that clients and proxies back off. */
  private static Reply results(List<CountOutcome> outcomes) {
    if (!outcomes.isEmpty()
        && outcomes.get(0) instanceof Failed first
        && outcomes.stream()
            .allMatch(one -> one instanceof Failed failed && failed.problem().isTemporary())) {
      throw first.problem();
    }
    return CountOutcome.toReply(outcomes);
  }

  private static boolean wantsFresh(Request request) {
    String directives = request.header("Cache-Control");
    return !directives.isEmpty() && NO_CACHE.matcher(directives).find();
  }
}
