package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.event.RejectCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tally rejected}. */
@Command(name = "rejected", description = "Show the latest events that did not count, and why.")
public final class RejectedCommand implements Callable<Integer> {
  private static final int SHOWN_CHARS = 300;

  @Option(names = "--counter", paramLabel = "NAME", description = "Only this counter's rejects.")
  private String counter = "";

  @Option(
      names = "--code",
      paramLabel = "CODE",
      completionCandidates = Codes.class,
      description = "Only this code: ${COMPLETION-CANDIDATES}.")
  private String code = "";

  @Option(names = "--limit", paramLabel = "N", description = "Up to 1000. By default 20.")
  private int limit = 20;

  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    String path =
        "/v1/rejected?counter=%s&code=%s&limit=%s"
            .formatted(ServiceClient.escape(counter), ServiceClient.escape(code), limit);
    JsonNode answer = service.client().get(path);
    service.print(answer, () -> lines(answer));
    return 0;
  }

  private static List<String> lines(JsonNode answer) {
    List<String> lines = new ArrayList<>();
    for (JsonNode reject : answer.path("rejected")) {
      lines.add(
          String.join(
              "  ",
              Terminal.time(reject.path("time")),
              Terminal.text(reject.path("code")),
              Terminal.text(reject.path("origin")),
              Terminal.text(reject.path("counter"))));
      lines.add("  " + Terminal.text(reject.path("message")));
      lines.add("  " + shortened(Terminal.text(reject.path("event"))));
    }
    if (!answer.path("exhaustive").asBoolean(true)) {
      lines.add("The search stopped at its bound. The rejected topic may hold older matches.");
    } else if (lines.isEmpty()) {
      lines.add("No rejected events.");
    }
    return lines;
  }

  private static String shortened(String event) {
    return event.codePointCount(0, event.length()) <= SHOWN_CHARS
        ? event
        : event.substring(0, event.offsetByCodePoints(0, SHOWN_CHARS)) + "…";
  }

  static final class Codes implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(RejectCode.values()).map(RejectCode::label).iterator();
    }
  }
}
