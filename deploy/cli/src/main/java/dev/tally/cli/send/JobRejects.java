package dev.tally.cli.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tally.cli.client.ServiceClient;
import dev.tally.event.RejectCode;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a command's own events among the rejects that only the job can decide on. The service's
 * answer to an event cannot foresee those, since they depend on the ids that the job knows.
 */
final class JobRejects {
  private static final List<String> CODES =
      List.of(RejectCode.CLOSED.label(), RejectCode.UNKNOWN_EVENT.label());

  /** The most that one search gives. */
  private static final int LIMIT = 1_000;

  /** The service shows so much of an event. */
  private static final int SHOWN_BYTES = 8 << 10;

  private final ServiceClient client;

  /** By an event's text, and then by its place in Kafka: two rows may be alike. */
  private final Map<String, Map<String, Set<JsonNode>>> found = new HashMap<>();

  private JsonNode newestBefore = MissingNode.getInstance();
  private @Nullable IOException failure;
  private boolean whole = true;

  private JobRejects(ServiceClient client) {
    this.client = client;
  }

  /** Call it before anything is sent, so that the rejects of an earlier run are left out. */
  static JobRejects fromNow(ServiceClient client) throws InterruptedException {
    JobRejects rejects = new JobRejects(client);
    try {
      rejects.newestBefore = rejects.newest();
    } catch (IOException e) {
      rejects.failure = e;
    }
    return rejects;
  }

  /** Call it once the events are stored. The job writes its rejects before that. */
  void search() throws InterruptedException {
    try {
      if (failure == null && !newest().equals(newestBefore) && !collect("")) {
        for (String code : CODES) {
          whole &= collect(code);
        }
      }
    } catch (IOException e) {
      failure = e;
    }
    found
        .values()
        .forEach(
            places ->
                places.values().removeIf(all -> all.stream().noneMatch(JobRejects::isTheJobs)));
    found.values().removeIf(Map::isEmpty);
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  /** Every reject of this event if one is the job's own, or else none. Each is given only once. */
  Set<JsonNode> take(byte[] event) {
    String text = new String(event, 0, Math.min(event.length, SHOWN_BYTES), UTF_8);
    Iterator<Set<JsonNode>> places = found.getOrDefault(text, Map.of()).values().iterator();
    if (!places.hasNext()) {
      return Set.of();
    }
    Set<JsonNode> rejects = places.next();
    places.remove();
    return rejects;
  }

  static boolean isTheJobs(JsonNode reject) {
    return CODES.contains(reject.path("code").asText());
  }

  /** Whether the service refused to search, as it does for a token that may only send. */
  boolean wasRefused() {
    return failure instanceof ServiceClient.NotDone refusal && !refusal.isTemporary();
  }

  /** Why some may have been missed, in a sentence for the user. Null if none can have been. */
  @Nullable String doubt() {
    if (failure == null && whole) {
      return null;
    }
    return "More may have been rejected as closed or unknown_event: see `tally rejected`. "
        + (failure == null
            ? "There were too many rejects to search them all."
            : "The search failed: " + failure.getMessage());
  }

  private JsonNode newest() throws IOException, InterruptedException {
    return client.get("/v1/rejected?limit=1").path("rejected").path(0);
  }

  /** Whether the search reached back to {@link #newestBefore}. */
  private boolean collect(String code) throws IOException, InterruptedException {
    JsonNode answer = client.get("/v1/rejected?code=" + code + "&limit=" + LIMIT);
    for (JsonNode reject : answer.path("rejected")) {
      if (reject.equals(newestBefore)
          || reject.path("time").asLong() < newestBefore.path("time").asLong()) {
        return true;
      }
      found
          .computeIfAbsent(reject.path("event").asText(), text -> new LinkedHashMap<>())
          .computeIfAbsent(reject.path("origin").asText(), origin -> new LinkedHashSet<>())
          .add(reject);
    }
    return answer.path("exhaustive").asBoolean() && answer.path("rejected").size() < LIMIT;
  }
}
