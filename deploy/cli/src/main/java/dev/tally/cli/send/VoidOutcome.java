package dev.tally.cli.send;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.files.send.JobRejects;
import dev.tally.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What became of each id of {@code tally void}. */
final class VoidOutcome {
  /** Those that can take a void at all. */
  private final Set<String> takers;

  private final int sent;
  private final ArrayNode reasons = Json.MAPPER.createArrayNode();
  private final ArrayNode failed = Json.MAPPER.createArrayNode();

  /** {@code foreseen} are the rejects that the service's answers told of, summed by cause. */
  VoidOutcome(Set<String> counters, int sent, Collection<ObjectNode> foreseen) {
    this.sent = sent;
    takers = new HashSet<>(counters);
    for (JsonNode reason : foreseen) {
      addReason(null, reason).set("events", reason.path("events"));
      if (reason.path("events").asLong() == sent) {
        takers.remove(reason.path("counter").asText());
      }
    }
  }

  /** Takes what {@link JobRejects#take} gave for the id. */
  void add(String id, Set<JsonNode> rejects) {
    Set<String> left = new HashSet<>(takers);
    for (JsonNode reject : rejects) {
      left.remove(reject.path("counter").asText());
      if (JobRejects.isTheJobs(reject)) {
        addReason(id, reject).put("events", 1);
      }
    }
    if (left.isEmpty()) {
      failed.add(id);
    }
  }

  /** How many ids every counter rejected. */
  int failures() {
    return failed.size();
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object().put("sent", sent);
    json.set("failed", failed);
    return json.set("reasons", reasons);
  }

  /** {@code certain} is false if some rejects may not have been found. */
  List<String> lines(boolean certain) {
    List<String> lines = new ArrayList<>();
    String some = failed.isEmpty() ? "" : (sent - failed.size()) + " of ";
    lines.add(
        certain
            ? "Voided " + some + SummaryText.count(sent, "event") + "."
            : "Sent " + SummaryText.count(sent, "void") + ".");
    for (JsonNode reason : reasons) {
      lines.add(
          "  %s rejected %s as %s: %s"
              .formatted(
                  reason.path("counter").asText("Every counter"),
                  reason.hasNonNull("id")
                      ? quote(reason.get("id").asText())
                      : SummaryText.count(reason.path("events").asLong(), "void"),
                  reason.path("code").asText(),
                  reason.path("message").asText()));
    }
    return lines;
  }

  private ObjectNode addReason(@Nullable String id, JsonNode reject) {
    return reasons
        .addObject()
        .put("id", id)
        .put("code", reject.path("code").asText())
        .put("counter", reject.path("counter").textValue())
        .put("message", reject.path("message").asText());
  }
}
