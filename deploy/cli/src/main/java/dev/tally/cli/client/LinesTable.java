package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

/** Lines as aligned columns, laid out a page at a time. A later page may widen a column. */
final class LinesTable {
  private static final List<String> HEADER = List.of("TIME", "SOURCE", "ID", "KIND", "VALUE");

  private final DateTimeFormatter clock;
  private final Writer out;
  private final Columns columns = new Columns();
  private int charsBeforePoint;
  private boolean begun;

  LinesTable(ZoneId zone, Writer out) {
    this.out = out;
    clock = DateTimeFormatter.ISO_OFFSET_DATE_TIME.withZone(zone);
  }

  void print(JsonNode lines) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    if (!begun && !lines.isEmpty()) {
      rows.add(HEADER);
      begun = true;
    }
    for (JsonNode line : lines) {
      charsBeforePoint =
          Math.max(charsBeforePoint, Terminal.beforePoint(Terminal.text(line.path("value"))));
    }
    lines.forEach(line -> rows.add(cells(line)));
    for (String row : columns.align(rows)) {
      out.write(row + System.lineSeparator());
    }
    out.flush();
  }

  void finish() throws IOException {
    if (!begun) {
      out.write("No lines in this range." + System.lineSeparator());
    }
  }

  private List<String> cells(JsonNode line) {
    String value = Terminal.text(line.path("value"));
    return List.of(
        time(line.path("time")),
        Terminal.text(line.path("source")),
        Terminal.text(line.path("id")),
        Terminal.text(line.path("kind")),
        " ".repeat(charsBeforePoint - Terminal.beforePoint(value)) + value,
        line.hasNonNull("eventTime") ? "carried from " + time(line.get("eventTime")) : "");
  }

  private String time(JsonNode seconds) {
    return clock.format(Instant.ofEpochSecond(seconds.asLong()));
  }
}
