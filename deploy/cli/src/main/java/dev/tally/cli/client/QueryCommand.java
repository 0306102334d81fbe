package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tally query}. */
@Command(name = "query", description = "Print a key's value over a range of time.")
public final class QueryCommand implements Callable<Integer> {
  @Parameters(paramLabel = "KEY", description = "Such as rain_drops:city:111222.")
  private String key = "";

  @Mixin private final RangeOptions range = new RangeOptions();
  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    ObjectNode query = range.toJson().put("key", key);
    if (range.isStepped()) {
      JsonNode series = service.client().get("/v1/series?" + ServiceClient.parameters(query));
      service.printNotes(series);
      service.print(series, () -> SeriesTable.lines(series));
      return 0;
    }
    JsonNode count = service.client().call("POST", "/v1/count", query);
    service.printNotes(count);
    service.print(count, () -> List.of(Terminal.json(count.path("value"))));
    return 0;
  }
}
