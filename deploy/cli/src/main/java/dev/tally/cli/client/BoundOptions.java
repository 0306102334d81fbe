package dev.tally.cli.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The two ends of a range of time, and their zone. */
final class BoundOptions {
  @Option(
      names = "--from",
      paramLabel = "T",
      description =
          "A time, a date, today, this-week, this-month, or now-<n> with m, h, d or w. By default the beginning.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "T", description = "The exclusive end. By default now.")
  private @Nullable String to;

  @Option(
      names = "--zone",
      paramLabel = "Z",
      description =
          "The IANA zone of printed times, of today and of times without an offset. By default UTC.")
  private @Nullable String zone;

  /** Those that were given, by the service's names. */
  ObjectNode toJson() {
    return Json.object().put("fromTime", from).put("toTime", to).put("zone", zone).removeNulls();
  }
}
