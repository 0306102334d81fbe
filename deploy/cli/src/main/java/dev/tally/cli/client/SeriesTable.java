package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

/** A series as rows of local time, value and bar. Negative values have their bars left of zero. */
final class SeriesTable {
  private static final int WIDTH = 40;

  private SeriesTable() {}

  static List<String> lines(JsonNode series) {
    ZoneId zone = ZoneId.of(series.path("zone").asText("UTC"));
    List<ZonedDateTime> times = new ArrayList<>();
    List<JsonNode> values = new ArrayList<>();
    BigDecimal least = BigDecimal.ZERO;
    BigDecimal most = BigDecimal.ZERO;
    int digits = 0;
    for (JsonNode point : series.path("points")) {
      JsonNode value = point.path("value");
      times.add(Instant.ofEpochSecond(point.path("time").asLong()).atZone(zone));
      values.add(value);
      least = least.min(value.decimalValue());
      most = most.max(value.decimalValue());
      digits = Math.max(digits, beforePoint(value));
    }
    if (times.isEmpty()) {
      return List.of("No data in this range.");
    }
    boolean changes = times.stream().map(ZonedDateTime::getOffset).distinct().count() > 1;
    DateTimeFormatter clock = Terminal.clock(series.path("step").asText(), changes);
    BigDecimal span = most.subtract(least);
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("TIME", "VALUE"));
    for (int i = 0; i < times.size(); i++) {
      JsonNode value = values.get(i);
      int bar = cells(value.decimalValue(), span);
      int indent = cells(least, span) - (value.decimalValue().signum() < 0 ? bar : 0);
      rows.add(
          List.of(
              clock.format(times.get(i)),
              " ".repeat(digits - beforePoint(value)) + Terminal.text(value),
              " ".repeat(indent) + "█".repeat(bar)));
    }
    return Terminal.table(rows);
  }

  /** Only zero has no bar at all. */
  private static int cells(BigDecimal value, BigDecimal span) {
    if (value.signum() == 0) {
      return 0;
    }
    BigDecimal scaled = value.abs().multiply(BigDecimal.valueOf(WIDTH));
    return Math.max(1, scaled.divide(span, 0, RoundingMode.HALF_UP).intValue());
  }

  private static int beforePoint(JsonNode value) {
    return Terminal.beforePoint(Terminal.text(value));
  }
}
