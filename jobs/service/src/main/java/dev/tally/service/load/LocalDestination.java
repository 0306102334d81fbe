package dev.tally.service.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.files.send.Destination;
import dev.tally.json.Json;
import dev.tally.kafka.ObstacleRecords;
import dev.tally.kafka.RejectedTail;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Problem;
import dev.tally.service.ingest.IngestApi;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The service from within, for one load. It reads the rejects from Kafka itself, since a process
 * may serve the portal without the queries.
 *
 * @param mayRead whether the load's token may see definitions and rejects
 */
record LocalDestination(
    Settings.Kafka kafka,
    IngestApi ingest,
    boolean mayRead,
    ClientPresence client,
    LongConsumer onLeft)
    implements Destination {

  @Override
  public JsonNode fields() throws IOException, InterruptedException {
    return answer(() -> CompletableFuture.completedFuture(ingest.fields(mayRead)));
  }

  @Override
  public JsonNode take(byte[] events, @Nullable String counter, boolean dryRun)
      throws IOException, InterruptedException {
    return answer(() -> ingest.take(events, counter, dryRun));
  }

  @Override
  public JsonNode awaitCounted() throws IOException, InterruptedException {
    return answer(() -> ingest.awaitStored(client, onLeft));
  }

  @Override
  public JsonNode rejects(@Nullable String code, int limit)
      throws IOException, InterruptedException {
    if (!mayRead) {
      throw new NotTaken("The token may not read rejected events.", false);
    }
    return answer(() -> CompletableFuture.completedFuture(search(code, limit)));
  }

  private ObjectNode search(@Nullable String code, int limit) {
    RejectedTail.Found found =
        RejectedTail.search(
                kafka,
                (reject, at) ->
                    !ObstacleRecords.isOne(reject) && (code == null || code.equals(reject.code())),
                limit)
            .orElseThrow(() -> new Problem(Problem.Code.UNAVAILABLE, "Kafka did not answer."));
    ObjectNode answer = Json.object().put("exhaustive", found.exhaustive());
    ArrayNode rejected = answer.putArray("rejected");
    for (RejectedTail.FoundReject reject : found.entries()) {
      rejected
          .addObject()
          .put("code", reject.code())
          .put("message", reject.message())
          .put("origin", reject.origin())
          .put("counter", reject.counter())
          .put("time", reject.at().getEpochSecond())
          .put("event", reject.event());
    }
    return answer;
  }

  private JsonNode answer(Supplier<CompletableFuture<ObjectNode>> call)
      throws IOException, InterruptedException {
    try {
      return call.get().get();
    } catch (ExecutionException e) {
      throw refusal(Objects.requireNonNullElse(e.getCause(), e));
    } catch (RuntimeException e) {
      throw refusal(e);
    }
  }

  private IOException refusal(Throwable failure) {
    // Kafka's client turns the interrupt of a load whose client has gone into a failure.
    Problem problem = client.isGone() ? ClientPresence.goneProblem() : Problem.of(failure);
    String detail = String.valueOf(problem.getMessage());
    return problem.hadNoEffect()
        ? new NotTaken(detail, problem.isTemporary())
        : new Failure(detail);
  }
}
