package dev.tally.it.billing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.it.Stack;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

/** A line as {@code /v1/lines} shows it. An event without an id has the empty one. */
public record BilledLine(
    String key, long time, String id, String kind, BigDecimal value, long eventTime) {
  public BilledLine {
    value = value.stripTrailingZeros();
  }

  /**
   * Every page of the key's lines. A 503 is an {@link IOException}, like a service that is down.
   */
  public static List<BilledLine> list(Stack tally, String key, String range)
      throws IOException, InterruptedException {
    String path = "/v1/lines?limit=1000&key=" + URLEncoder.encode(key, UTF_8) + range;
    List<BilledLine> lines = new ArrayList<>();
    for (String after = ""; ; ) {
      JsonNode page = tally.get(path + after).okOnceAvailable();
      for (JsonNode line : page.required("lines")) {
        long time = line.required("time").asLong();
        lines.add(
            new BilledLine(
                key,
                time,
                line.path("id").asText(""),
                line.required("kind").asText(),
                line.required("value").decimalValue(),
                line.path("eventTime").asLong(time)));
      }
      if (page.required("next").isNull()) {
        return lines;
      }
      after = "&after=" + URLEncoder.encode(page.get("next").asText(), UTF_8);
    }
  }

  public static BigDecimal sum(List<BilledLine> lines, long from, long to) {
    return lines.stream()
        .filter(line -> from <= line.time && line.time < to)
        .map(BilledLine::value)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
