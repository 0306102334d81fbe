package dev.tally.cli.send;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.bucket.LedgerLine;
import dev.tally.cli.client.ServiceOptions;
import dev.tally.cli.client.Terminal;
import dev.tally.counter.Keys;
import dev.tally.event.Correction;
import dev.tally.files.send.Destination;
import dev.tally.files.send.JobRejects;
import dev.tally.files.send.Summary;
import dev.tally.files.send.Uploader;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tally void}. It fails if some id was taken back from no counter at all. */
@Command(name = "void", description = "Take events back out of the itemized counters.")
public final class VoidCommand implements Callable<Integer> {
  private static final String ORIGIN = "the ids";

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "ID", arity = "1..*", description = "The id of an event.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--type", paramLabel = "T", required = true, description = "The events' type.")
  private String type = "";

  @Option(names = "--source", paramLabel = "S", description = "Their source, if they had one.")
  private @Nullable String source;

  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (type.isBlank() || "".equals(source) || ids.contains("")) {
      throw new ParameterException(
          spec.commandLine(), "An id, --type and --source cannot be empty.");
    }
    List<String> distinct = ids.stream().distinct().toList();
    Destination destination = new HttpDestination(service.client());
    Set<String> counters = countersOfType(destination);
    JobRejects rejects = JobRejects.fromNow(destination);
    Summary summary = new Summary(Summary.Rows.NONE);
    try (Uploader uploader = new Uploader(destination, null, summary)) {
      for (int i = 0; i < distinct.size(); i++) {
        uploader.add(voidOf(distinct.get(i)), ORIGIN, i + 1);
      }
      uploader.finish();
      uploader.awaitCounted();
    }
    rejects.search();
    VoidOutcome outcome = new VoidOutcome(counters, distinct.size(), summary.reasons());
    distinct.forEach(id -> outcome.add(id, rejects.take(voidOf(id))));
    String doubt = rejects.doubt();
    service.printEscaped(outcome.toJson(), outcome.lines(doubt == null));
    if (doubt != null) {
      service.note(SummaryText.doubt(doubt));
    }
    if (outcome.failures() > 0) {
      throw new IOException(
          "No counter took back " + SummaryText.count(outcome.failures(), "event") + ".");
    }
    return 0;
  }

  /** Those that are not paused. */
  private Set<String> countersOfType(Destination destination)
      throws IOException, InterruptedException {
    Set<String> counters = new HashSet<>();
    for (JsonNode listed : destination.fields().path("counters")) {
      String name = listed.path("name").asText();
      if (!Keys.normalize(type).equals(Keys.normalize(listed.path("eventType").asText("")))) {
        continue;
      }
      if (listed.path("paused").asBoolean()) {
        service.note("The counter " + name + " is paused, and will skip these voids.");
      } else {
        counters.add(name);
      }
    }
    if (counters.isEmpty()) {
      throw new IOException(
          "No counter takes the type " + Terminal.safe(quote(type)) + " now. Nothing was sent.");
    }
    return counters;
  }

  private byte[] voidOf(String id) {
    return Json.bytes(
        Json.object()
            .put("type", type)
            .put("source", source)
            .put("id", id)
            .put(Correction.MEMBER, LedgerLine.Kind.VOID.label())
            .removeNulls());
  }
}
