package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tally activity}. */
@Command(name = "activity", description = "Show what became of the events since the job started.")
public final class ActivityCommand implements Callable<Integer> {
  private static final List<String> OUTCOMES =
      List.of("counted", "filtered", "repeated", "rejected");

  @Parameters(paramLabel = "COUNTER", arity = "0..1", description = "Only this counter's events.")
  private @Nullable String counter;

  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    String path = (counter == null ? "/v1" : CounterCommand.path(counter)) + "/activity";
    JsonNode answer = service.client().get(path);
    service.print(answer, () -> lines(answer));
    return 0;
  }

  private List<String> lines(JsonNode answer) {
    if (!answer.hasNonNull("since")) {
      return List.of("The job has not reported yet. See `tally status`.");
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(row("COUNTER", outcome -> outcome.toUpperCase(Locale.ROOT)));
    JsonNode counters =
        counter == null ? answer.path("counters") : Json.object().set(counter, answer);
    counters.forEachEntry(
        (name, events) -> rows.add(row(name, outcome -> Terminal.text(events.path(outcome)))));
    List<String> lines = new ArrayList<>();
    lines.add("Since the job started at " + Terminal.time(answer.get("since")) + ":");
    lines.addAll(Terminal.table(rows));
    if (!answer.path("unmatched").isEmpty()) {
      List<List<String>> types =
          new ArrayList<>(List.of(List.of("TYPE WITH NO COUNTER", "EVENTS")));
      for (JsonNode type : answer.path("unmatched")) {
        types.add(List.of(Terminal.text(type.path("type")), Terminal.text(type.path("events"))));
      }
      lines.add("");
      lines.addAll(Terminal.table(types));
    }
    return lines;
  }

  private static List<String> row(String name, UnaryOperator<String> cell) {
    return Stream.concat(Stream.of(Terminal.safe(name)), OUTCOMES.stream().map(cell)).toList();
  }
}
