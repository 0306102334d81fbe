package dev.tally.cli.send;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up the service's answers to all batches. One thread uses it at a time. */
final class Summary {
  private static final int MAX_TYPES = 100;

  private final @Nullable String counter;
  private final long skipped;
  private final Map<String, ObjectNode> reasons = new LinkedHashMap<>();
  private final Map<String, Long> unmatched = new LinkedHashMap<>();
  private long sent;
  private long rejected;

  Summary(@Nullable String counter, long skipped) {
    this.counter = counter;
    this.skipped = skipped;
  }

  /** {@code lines} has the line of each event in the batch. */
  void add(JsonNode answer, String file, long[] lines) {
    sent += answer.path("accepted").asLong();
    rejected += answer.path("rejected").asLong();
    for (JsonNode reason : answer.path("reasons")) {
      addReason(
          reason, reason.path("events").asLong(), file, lines[reason.path("position").asInt() - 1]);
    }
    for (JsonNode each : answer.path("unmatched")) {
      String type = each.path("type").asText();
      if (unmatched.size() < MAX_TYPES || unmatched.containsKey(type)) {
        unmatched.merge(type, each.path("events").asLong(), Long::sum);
      }
    }
  }

  /** Adds what {@link JobRejects#take} gave for one event. */
  void addFromJob(Set<JsonNode> rejects, String file, long line) {
    // With a reject of another kind, the service's answer has counted the event already.
    if (!rejects.isEmpty() && rejects.stream().allMatch(JobRejects::isTheJobs)) {
      rejected = Math.min(sent, rejected + 1);
    }
    rejects.stream()
        .filter(JobRejects::isTheJobs)
        .forEach(reject -> addReason(reject, 1, file, line));
  }

  private void addReason(JsonNode reason, long events, String file, long line) {
    ObjectNode sum =
        reasons.computeIfAbsent(
            reason.path("code").asText() + " " + reason.path("counter"),
            first ->
                Json.object()
                    .put("code", reason.path("code").asText())
                    .put("counter", reason.path("counter").textValue())
                    .put("file", file)
                    .put("line", line)
                    .put("message", reason.path("message").asText()));
    sum.put("events", sum.path("events").asLong() + events);
  }

  /**
   * Each has its {@code code}, {@code counter}, first {@code message} and number of {@code events}.
   */
  Collection<ObjectNode> reasons() {
    return reasons.values();
  }

  long sent() {
    return sent;
  }

  ObjectNode toJson() {
    ObjectNode json =
        Json.object().put("sent", sent).put("skipped", skipped).put("rejected", rejected);
    json.putArray("reasons").addAll(reasons.values());
    ArrayNode types = json.putArray("unmatched");
    unmatched.forEach((type, events) -> types.addObject().put("type", type).put("events", events));
    return json;
  }

  List<String> lines(boolean waited) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Sent "
            + count(sent, "event")
            + (skipped == 0 ? "." : ", and skipped " + count(skipped, "broken row") + "."));
    if (waited || rejected > 0) {
      lines.add(
          rejected
              + (!waited ? " will be" : rejected == 1 ? " was" : " were")
              + " rejected"
              + (rejected == 0 ? "." : ":"));
    }
    for (JsonNode reason : reasons.values()) {
      lines.add(
          "  %s %s%s, first on line %s of %s: %s"
              .formatted(
                  reason.path("events"),
                  reason.path("code").asText(),
                  reason.hasNonNull("counter") ? " for " + reason.path("counter").asText() : "",
                  reason.path("line"),
                  reason.path("file").asText(),
                  reason.path("message").asText()));
    }
    unmatched.forEach(
        (type, events) ->
            lines.add(
                counter == null
                    ? "No counter wants the type %s (%s). One that is created with --backfill will count them."
                        .formatted(quote(type), count(events, "event"))
                    : "The counter %s does not want the type %s (%s)."
                        .formatted(counter, quote(type), count(events, "event"))));
    return lines;
  }

  static String count(long n, String noun) {
    return n + " " + noun + (n == 1 ? "" : "s");
  }
}
