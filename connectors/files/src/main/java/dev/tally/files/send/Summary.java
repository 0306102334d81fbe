package dev.tally.files.send;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.files.CheckedFiles;
import dev.tally.json.Json;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Adds up the service's answers to all batches. One thread uses it at a time. */
public final class Summary {
  private static final int MAX_TYPES = 100;

  /** What the check of the files found. The skipped and the dropped are not sent. */
  public record Rows(long skipped, long repeats, long dropped) {
    public static final Rows NONE = new Rows(0, 0, 0);

    static Rows of(CheckedFiles files) {
      return new Rows(files.brokenRows(), files.repeats(), files.dropped());
    }
  }

  private final Rows rows;
  private final Map<String, ObjectNode> reasons = new LinkedHashMap<>();
  private final Map<String, Long> unmatched = new LinkedHashMap<>();
  private long sent;
  private long rejected;

  public Summary(Rows rows) {
    this.rows = rows;
  }

  /**
   * {@code lines} has the line of each event in the batch. The answer's notes are left out: the
   * check of the files has said the same for all batches, and in terms of flags.
   */
  void add(JsonNode answer, String file, long[] lines) {
    sent += answer.path("accepted").asLong();
    rejected += answer.path("rejected").asLong();
    for (JsonNode reason : answer.path("reasons")) {
      addReason(
          reason, reason.path("events").asLong(), file, lines[reason.path("position").asInt() - 1]);
    }
    for (JsonNode each : answer.path("unmatched")) {
      addUnmatched(each.path("type").asText(), each.path("events").asLong());
    }
  }

  /** Adds another's answers, to events that each come after one like it here. */
  void addRepeats(Summary repeats) {
    sent += repeats.sent;
    rejected += repeats.rejected;
    for (JsonNode reason : repeats.reasons.values()) {
      addReason(
          reason,
          reason.path("events").asLong(),
          reason.path("file").asText(),
          reason.path("line").asLong());
    }
    repeats.unmatched.forEach(this::addUnmatched);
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

  private void addUnmatched(String type, long events) {
    if (unmatched.size() < MAX_TYPES || unmatched.containsKey(type)) {
      unmatched.merge(type, events, Long::sum);
    }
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
  public Collection<ObjectNode> reasons() {
    return reasons.values();
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("sent", sent)
            .put("skipped", rows.skipped)
            .put("repeats", rows.repeats)
            .put("dropped", rows.dropped)
            .put("rejected", rejected);
    json.putArray("reasons").addAll(reasons.values());
    ArrayNode types = json.putArray("unmatched");
    unmatched.forEach((type, events) -> types.addObject().put("type", type).put("events", events));
    return json;
  }
}
