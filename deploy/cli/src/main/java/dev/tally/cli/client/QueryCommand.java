package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tally query}. */
@Command(name = "query", description = "Print a key's value over a range of time.")
public final class QueryCommand implements Callable<Integer> {
  @Parameters(paramLabel = "KEY", description = "Such as rain_drops:city:111222.")
  private String key = "";

  @Option(
      names = "--from",
      paramLabel = "T",
      description = "A time, a date, today or now-<n> with m, h, d or w. By default the beginning.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "T", description = "The exclusive end. By default now.")
  private @Nullable String to;

  @Option(
      names = "--step",
      paramLabel = "S",
      description = "Print a table with a row for each 15m, 1h, 1d, 1w or 1mo.")
  private @Nullable String step;

  @Option(
      names = "--zone",
      paramLabel = "Z",
      description =
          "The IANA zone of steps, of today and of times without an offset. By default UTC.")
  private @Nullable String zone;

  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    ObjectNode query = Json.object();
    query.put("key", key).put("fromTime", from).put("toTime", to).put("zone", zone);
    if (step != null) {
      JsonNode series = service.client().get("/v1/series?" + parameters(query.put("step", step)));
      service.print(series, () -> SeriesTable.lines(series));
      return 0;
    }
    JsonNode count = service.client().call("POST", "/v1/count", query);
    service.print(count, () -> List.of(Terminal.json(count.path("value"))));
    return 0;
  }

  private static String parameters(ObjectNode query) {
    return query
        .propertyStream()
        .filter(given -> !given.getValue().isNull())
        .map(given -> given.getKey() + "=" + ServiceClient.escape(given.getValue().asText()))
        .collect(Collectors.joining("&"));
  }
}
