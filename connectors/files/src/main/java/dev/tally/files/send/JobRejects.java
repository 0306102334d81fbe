package dev.tally.files.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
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
 * Finds a send's own events among the rejects that only the job can decide on. The service's answer
 * to an event cannot foresee those, since they depend on the ids that the job knows.
 */
public final class JobRejects {
  private static final List<String> CODES =
      List.of(RejectCode.CLOSED.label(), RejectCode.UNKNOWN_EVENT.label());

  /** The most that one search gives. */
  private static final int LIMIT = 1_000;

  /** The service shows so much of an event. */
  private static final int SHOWN_BYTES = 8 << 10;

  private final Destination destination;

  /** By an event's text, and then by its place in Kafka: two rows may be alike. */
  private final Map<String, Map<String, Set<JsonNode>>> found = new HashMap<>();

  private JsonNode newestBefore = MissingNode.getInstance();
  private @Nullable IOException failure;
  private boolean whole = true;

  private JobRejects(Destination destination) {
    this.destination = destination;
  }

  /** Call it before anything is sent, so that the rejects of an earlier run are left out. */
  public static JobRejects fromNow(Destination destination) throws InterruptedException {
    JobRejects rejects = new JobRejects(destination);
    try {
      rejects.newestBefore = rejects.newest();
    } catch (IOException e) {
      rejects.failure = e;
    }
    return rejects;
  }

  /** Call it once the events are stored. The job writes its rejects before that. */
  public void search() throws InterruptedException {
    try {
      if (failure == null && !newest().equals(newestBefore) && !collect(null)) {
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
  public Set<JsonNode> take(byte[] event) {
    String text = new String(event, 0, Math.min(event.length, SHOWN_BYTES), UTF_8);
    Iterator<Set<JsonNode>> places = found.getOrDefault(text, Map.of()).values().iterator();
    if (!places.hasNext()) {
      return Set.of();
    }
    Set<JsonNode> rejects = places.next();
    places.remove();
    return rejects;
  }

  public static boolean isTheJobs(JsonNode reject) {
    return CODES.contains(reject.path("code").asText());
  }

  /** Whether the service refused to search, as it does for a token that may only send. */
  boolean wasRefused() {
    return failure instanceof Destination.NotTaken refusal && !refusal.isTemporary();
  }

  /** Why some may have been missed, in a sentence for the user. Null if none can have been. */
  public @Nullable String doubt() {
    if (failure != null) {
      return "The search failed: " + failure.getMessage();
    }
    return whole ? null : "There were too many rejects to search them all.";
  }

  private JsonNode newest() throws IOException, InterruptedException {
    return destination.rejects(null, 1).path("rejected").path(0);
  }

  /** Whether the search reached back to {@link #newestBefore}. */
  private boolean collect(@Nullable String code) throws IOException, InterruptedException {
    JsonNode answer = destination.rejects(code, LIMIT);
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
