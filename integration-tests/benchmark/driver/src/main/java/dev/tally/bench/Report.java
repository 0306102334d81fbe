package dev.tally.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results so far: a table for the terminal, and Markdown with a chart for the manual. */
final class Report {
  private static final String UNJUDGED = "-";
  private static final List<String> HEADINGS =
      List.of("Workload", "Tally", "Against", "Result", "Target", "Verdict");

  private final String conditions;
  private final List<List<String>> rows = new ArrayList<>();
  private final Chart chart = new Chart();

  Report(String conditions) {
    this.conditions = conditions + " A figure is the median of its repeats, with their range.";
  }

  void judge(
      String workload, String tally, String against, String result, String target, boolean met) {
    rows.add(List.of(workload, tally, against, result, target, met ? "met" : "missed"));
  }

  void failed(Scenario scenario) {
    rows.add(List.of(scenario.toString(), UNJUDGED, UNJUDGED, UNJUDGED, UNJUDGED, "failed"));
  }

  /** A figure that has no target, or whose baseline did not run. */
  void note(String workload, String tally, String against, String result) {
    rows.add(List.of(workload, tally, against, result, UNJUDGED, UNJUDGED));
  }

  /** Judges the ratio of two rates. A baseline that reached no rate at all proves nothing. */
  void ratio(
      String workload,
      String unit,
      Repeats tally,
      String baseline,
      @Nullable Repeats other,
      double least) {
    String own = tally.text() + " " + unit;
    if (other == null) {
      note(workload, own, UNJUDGED, UNJUDGED);
    } else if (other.median() == 0) {
      note(workload, own, baseline + ": no rate held the p99", UNJUDGED);
    } else {
      double ratio = tally.median() / other.median();
      judge(
          workload,
          own,
          baseline + ": " + other.text(),
          "%.2f×".formatted(ratio),
          "≥ " + BigDecimal.valueOf(least).stripTrailingZeros().toPlainString() + "×",
          ratio >= least);
    }
  }

  /** The first bar is Tally's. */
  void draw(String title, Map<?, Repeats> bars) {
    chart.add(title, bars);
  }

  String markdown() {
    return Stream.concat(
                Stream.of(HEADINGS, Collections.nCopies(HEADINGS.size(), "---")), rows.stream())
            .map(row -> "| " + String.join(" | ", row) + " |\n")
            .collect(joining())
        + (chart.isEmpty() ? "" : "\n![Tally against the baselines](performance.svg)\n")
        + "\n"
        + conditions
        + "\n";
  }

  String text() {
    List<List<String>> all =
        Stream.concat(Stream.of(HEADINGS), rows.stream())
            .map(row -> row.stream().map(Report::ascii).toList())
            .toList();
    String columns =
        IntStream.range(0, HEADINGS.size())
            .map(
                column ->
                    all.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow())
            .mapToObj(width -> "%-" + width + "s")
            .collect(joining("  "));
    StringBuilder text = new StringBuilder();
    all.forEach(row -> text.append(columns.formatted(row.toArray()).stripTrailing()).append('\n'));
    return text + "\n" + conditions + "\n";
  }

  /** The terminal may not be set to UTF-8. */
  private static String ascii(String cell) {
    return cell.replace("×", "x").replace("≥", ">=").replace("≤", "<=").replace("µ", "u");
  }

  void write(Path folder) throws IOException {
    Files.writeString(folder.resolve("results.md"), markdown());
    Files.writeString(folder.resolve("performance.svg"), chart.svg());
  }
}
