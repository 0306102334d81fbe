package dev.tally.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Made-up metering of a host's customers. The same period always gives the same events and ids. */
final class DemoUsage {
  private record Product(String name, int usualUnits, BigDecimal unitPrice) {}

  /** The largest first. */
  private static final List<String> CUSTOMERS =
      List.of("acme", "globex", "initech", "hooli", "umbrella", "soylent");

  private static final List<Product> PRODUCTS =
      List.of(
          new Product("compute", 240, new BigDecimal("0.04")),
          new Product("storage", 150, new BigDecimal("0.02")),
          new Product("traffic", 60, new BigDecimal("0.08")));

  private static final int METERING_SECONDS = 6 * 3_600;
  private static final double WEEK_SECONDS = 7 * 86_400;

  private DemoUsage() {}

  /** The readings of the Unix seconds from {@code from} up to {@code to}. */
  static List<byte[]> between(long from, long to) {
    List<byte[]> events = new ArrayList<>();
    long first = from + Math.floorMod(-from, METERING_SECONDS);
    for (long second = first; second < to; second += METERING_SECONDS) {
      SplittableRandom random = new SplittableRandom(second);
      for (int rank = 0; rank < CUSTOMERS.size(); rank++) {
        double demand =
            (1 + 0.3 * Math.sin(2 * Math.PI * second / WEEK_SECONDS + rank)) / (1 + 0.5 * rank);
        for (Product product : PRODUCTS) {
          long units = Math.round(product.usualUnits() * demand * random.nextDouble(0.7, 1.3));
          events.add(reading(CUSTOMERS.get(rank), product, second, units));
        }
      }
    }
    return events;
  }

  private static byte[] reading(String customer, Product product, long second, long units) {
    ObjectNode event =
        Json.object()
            .put("type", "metering")
            .put("time", Instant.ofEpochSecond(second).toString())
            .put("source", "demo-meter")
            .put("id", String.join("-", customer, product.name(), Long.toString(second / 3_600)));
    event
        .putObject("data")
        .put("customer", customer)
        .put("product", product.name())
        .put("units", units)
        .put("unit_price", product.unitPrice());
    return event.toString().getBytes(UTF_8);
  }
}
