package dev.tally.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Made-up reports from rain gauges. The same period always gives the same events and ids. */
final class DemoWeather {
  static final List<Integer> CITIES = List.of(111222, 204863, 350917, 428105, 577340);

  private static final int LONGEST_REPORT_SECONDS = 300;
  private static final double DAY_SECONDS = 86_400;

  private DemoWeather() {}

  /** Reports that cover the Unix seconds from {@code from} up to {@code to} once for each city. */
  static List<byte[]> between(long from, long to) {
    List<byte[]> events = new ArrayList<>();
    for (long start = from; start < to; ) {
      long end = Math.min(to, (start / LONGEST_REPORT_SECONDS + 1) * LONGEST_REPORT_SECONDS);
      for (int city : CITIES) {
        events.add(report(city, start, end - start).toString().getBytes(UTF_8));
      }
      start = end;
    }
    return events;
  }

  private static ObjectNode report(int city, long start, long seconds) {
    SplittableRandom random = new SplittableRandom(start * 1_000_003 + city);
    double day = 2 * Math.PI * start / DAY_SECONDS;
    double storm = Math.max(0, Math.sin(day / 1.7 + city) + 0.5 * Math.sin(day * 3.1 + city));
    double dropsPerSecond = 1 + 12 * storm * random.nextDouble(0.7, 1.3);
    ObjectNode event =
        Json.object()
            .put("type", "rain")
            .put("time", Instant.ofEpochSecond(start).toString())
            .put("source", "demo-gauge-" + city)
            .put("id", Long.toString(start));
    long drops = Math.round(dropsPerSecond * (double) seconds);
    boolean hails = storm > 1.2 && random.nextInt(3) == 0;
    ObjectNode data = event.putObject("data");
    data.put("city_id", city)
        .put("kind", hails ? "hail" : "rain")
        .put("drops", drops)
        .put("celsius", tenths(14 - 6 * Math.cos(day) - 3 * storm + random.nextDouble()))
        .put("wind_kmh", tenths(5 + 30 * storm + random.nextDouble(8)));
    data.putArray("funnels")
        .add(funnel("roof", drops - drops / 3, hails))
        .add(funnel("street", drops / 3, hails));
    return event;
  }

  /** Only hail says how large it is. A counter's default stands in for rain. */
  private static ObjectNode funnel(String site, long drops, boolean hails) {
    ObjectNode funnel = Json.object().put("site", site).put("drops", drops);
    return hails ? funnel.put("ml_per_drop", tenths(0.4)) : funnel;
  }

  private static BigDecimal tenths(double value) {
    return BigDecimal.valueOf(Math.round(value * 10), 1);
  }
}
