package dev.tally.cli.send;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.cli.client.Terminal;
import dev.tally.files.send.DryRun;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code tally send --dry-run} prints. */
final class DryRunText {
  private static final List<String> OUTCOMES =
      List.of("counted", "filtered", "repeated", "rejected");

  private DryRunText() {}

  static List<String> lines(DryRun run, @Nullable String counter) {
    List<String> lines = new ArrayList<>();
    List<String> firstEvents = run.shownEvents();
    if (!firstEvents.isEmpty()) {
      lines.add("The first events:");
      firstEvents.forEach(event -> lines.add("  " + event));
    }
    lines.addAll(new SummaryText(run.summary(), counter).dryRunLines());
    List<ObjectNode> counters = run.counters();
    if (!counters.isEmpty()) {
      lines.addAll(table(counters));
    }
    counters.forEach(each -> addRemarks(each, lines));
    lines.add("This was a dry run. Nothing was sent.");
    return lines;
  }

  private static List<String> table(List<ObjectNode> counters) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("COUNTER", "COUNTED", "FILTERED", "REPEATED", "REJECTED", "TOTAL"));
    for (JsonNode counter : counters) {
      List<String> cells = new ArrayList<>(List.of(counter.path("name").asText()));
      OUTCOMES.forEach(outcome -> cells.add(number(counter.path(outcome))));
      cells.add(number(counter.path("total")));
      rows.add(cells);
    }
    return Terminal.table(rows);
  }

  private static void addRemarks(JsonNode counter, List<String> lines) {
    String name = counter.path("name").asText();
    if (counter.path("paused").asBoolean()) {
      lines.add(name + " is paused, and would take none.");
    }
    long corrections = counter.path("corrections").asLong();
    if (corrections > 0) {
      lines.add(
          "%s would also take %s. Amends add %s, and only the job knows what is taken back."
              .formatted(
                  name,
                  SummaryText.count(corrections, "correction"),
                  number(counter.path("amendedTotal"))));
    }
  }

  private static String number(JsonNode value) {
    return value.isNumber() ? value.decimalValue().toPlainString() : "-";
  }
}
