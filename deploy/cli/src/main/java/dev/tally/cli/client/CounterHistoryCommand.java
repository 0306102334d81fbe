package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tally counter history}. */
@Command(name = "history", description = "Show who changed which counter, and when.")
final class CounterHistoryCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", arity = "0..1", description = "Only this counter's changes.")
  private String name = "";

  @Option(names = "--limit", paramLabel = "N", description = "Up to 100. By default 20.")
  private int limit = 20;

  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    JsonNode answer =
        service
            .client()
            .get("/v1/history?counter=" + ServiceClient.escape(name) + "&limit=" + limit);
    service.print(answer, () -> lines(answer.path("changes")));
    return 0;
  }

  private static List<String> lines(JsonNode changes) {
    List<String> lines = new ArrayList<>();
    for (JsonNode change : changes) {
      lines.add(
          "%s  %s %s%s (%s)"
              .formatted(
                  Terminal.time(change.path("time")),
                  Terminal.text(change.path("counter")),
                  Terminal.text(change.path("action")),
                  change.hasNonNull("by") ? " by " + Terminal.text(change.get("by")) : "",
                  Terminal.text(change.path("via"))));
      if (change.hasNonNull("from")) {
        lines.addAll(Terminal.edits(change.get("from"), change.path("to")));
      }
    }
    return lines.isEmpty() ? List.of("No changes are recorded.") : lines;
  }
}
