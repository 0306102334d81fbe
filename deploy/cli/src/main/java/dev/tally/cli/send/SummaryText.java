package dev.tally.cli.send;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.files.send.Summary;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Summary} in the command's words. */
final class SummaryText {
  private final JsonNode sums;
  private final @Nullable String counter;
  private final long sent;
  private final long skipped;
  private final long repeats;
  private final long dropped;
  private final long rejected;

  SummaryText(Summary summary, @Nullable String counter) {
    this.counter = counter;
    sums = summary.toJson();
    sent = sums.path("sent").asLong();
    skipped = sums.path("skipped").asLong();
    repeats = sums.path("repeats").asLong();
    dropped = sums.path("dropped").asLong();
    rejected = sums.path("rejected").asLong();
  }

  /** For what {@code JobRejects.doubt} gave. */
  static String doubt(String cause) {
    return "More may have been rejected as closed or unknown_event: see `tally rejected`. " + cause;
  }

  List<String> lines(boolean waited) {
    List<String> lines = rowLines("Sent ", "skipped ", "Dropped ");
    if (waited || rejected > 0) {
      String verb = !waited ? " will be" : rejected == 1 ? " was" : " were";
      lines.add(rejected + verb + " rejected" + (rejected == 0 ? "." : ":"));
    }
    addCauses(lines);
    return lines;
  }

  List<String> dryRunLines() {
    List<String> lines = rowLines("Would send ", "skip ", "Would drop ");
    if (rejected > 0) {
      lines.add(rejected + " would be rejected:");
    }
    addCauses(lines);
    return lines;
  }

  private List<String> rowLines(String send, String skip, String drop) {
    List<String> lines = new ArrayList<>();
    lines.add(
        send
            + count(sent, "event")
            + (skipped == 0 ? "." : ", and " + skip + count(skipped, "broken row") + "."));
    if (repeats > 0) {
      lines.add(
          repeats == 1
              ? "1 repeats an earlier row, and does not count again."
              : repeats + " repeat an earlier row, and do not count again.");
    }
    if (dropped > 0) {
      lines.add(
          drop
              + count(dropped, "row")
              + " that "
              + (dropped == 1
                  ? "differs from the first with its id."
                  : "differ from the first with their id."));
    }
    return lines;
  }

  private void addCauses(List<String> lines) {
    for (JsonNode reason : sums.path("reasons")) {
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
    for (JsonNode unmatched : sums.path("unmatched")) {
      String type = quote(unmatched.path("type").asText());
      String events = count(unmatched.path("events").asLong(), "event");
      lines.add(
          counter == null
              ? "No counter wants the type %s (%s). One that is created with --backfill will count them."
                  .formatted(type, events)
              : "The counter %s does not want the type %s (%s).".formatted(counter, type, events));
    }
  }

  static String count(long n, String noun) {
    return n + " " + noun + (n == 1 ? "" : "s");
  }
}
