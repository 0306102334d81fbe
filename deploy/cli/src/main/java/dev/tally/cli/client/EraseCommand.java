package dev.tally.cli.client;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tally erase}. */
@Command(name = "erase", description = "Remove the keys that have some values, for good.")
public final class EraseCommand implements Callable<Integer> {
  private static final String ERASURES = "/v1/erasures";
  private static final long POLL_MILLIS = 250;
  private static final int POLLS_BETWEEN_NOTES = 120;

  /** A dry run reads the key index before it answers, and a write may wait for its turn. */
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(10);

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "F=V",
      arity = "1..*",
      converter = FieldAndValue.Converter.class,
      description = "A field of the template and its value. A key must have all of them.")
  private List<FieldAndValue> dimensions = new ArrayList<>();

  @Option(
      names = "--counter",
      paramLabel = "NAME",
      description = "Only this counter. By default all whose template has the fields.")
  private @Nullable String counter;

  @Option(names = "--dry-run", description = "Count the keys, and change nothing.")
  private boolean dryRun;

  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    ObjectNode request = request();
    ServiceClient client = service.client();
    JsonNode answer = client.post(ERASURES, request, ANSWER_TIMEOUT).body();
    if (dryRun) {
      service.print(answer, () -> plan(answer));
      return 0;
    }
    JsonNode done = awaitDone(ERASURES + "/" + answer.path("id").asLong(), client);
    service.print(done, () -> List.of("Erased " + keys(done) + "."));
    return 0;
  }

  private ObjectNode request() {
    // As from a script's unset variable. Taken as absent, it would erase from every counter.
    if (counter != null && counter.isBlank()) {
      throw new ParameterException(spec.commandLine(), "--counter cannot be empty.");
    }
    ObjectNode request = Json.object();
    ObjectNode values = request.putObject("dimensions");
    for (FieldAndValue given : dimensions) {
      if (values.has(given.field())) {
        throw new ParameterException(
            spec.commandLine(),
            Terminal.safe(quote(given.field())) + " is given twice. Erase one value at a time.");
      }
      values.put(given.field(), given.value());
    }
    return request
        .put("counter", counter)
        .put("dryRun", dryRun ? Boolean.TRUE : null)
        .removeNulls();
  }

  private JsonNode awaitDone(String path, ServiceClient client)
      throws IOException, InterruptedException {
    WaitNotes waiting = new WaitNotes(client, service, "the erasure");
    for (long polls = 1; ; polls++) {
      JsonNode erasure;
      try {
        erasure = client.get(path);
      } catch (IOException e) {
        throw new IOException(
            "%s The erasure goes on, and GET %s tells when it is done."
                .formatted(e.getMessage(), path),
            e);
      }
      if (erasure.path("state").asText().equals("done")) {
        return erasure;
      }
      if (polls % POLLS_BETWEEN_NOTES == 0) {
        waiting.tell();
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private static List<String> plan(JsonNode answer) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("COUNTER", "KEYS")));
    for (JsonNode each : answer.path("counters")) {
      rows.add(List.of(Terminal.text(each.path("counter")), Terminal.text(each.path("keys"))));
    }
    List<String> lines = new ArrayList<>(rows.size() > 1 ? Terminal.table(rows) : List.of());
    lines.add("Would erase " + keys(answer) + ". Nothing was changed.");
    return lines;
  }

  private static String keys(JsonNode answer) {
    JsonNode keys = answer.path("keys");
    return keys.isNumber() ? keys.asLong() + (keys.asLong() == 1 ? " key" : " keys") : "the keys";
  }
}
