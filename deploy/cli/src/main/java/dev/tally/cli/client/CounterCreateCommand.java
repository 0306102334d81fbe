package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tally counter create}. The service validates the definition. */
@Command(name = "create", description = "Define a counter, and wait until it is live.")
final class CounterCreateCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "Lower-case letters, digits and _.")
  private String name = "";

  @Option(
      names = "--template",
      paramLabel = "T",
      required = true,
      description = "The pattern of its keys, such as rain_drops:city:{city_id}.")
  private String template = "";

  @Option(
      names = "--event-type",
      paramLabel = "T",
      description = "The events it counts. Without it, it takes direct keys only.")
  private @Nullable String eventType;

  @Option(
      names = "--aggregation",
      paramLabel = "A",
      description = "count (the default), sum, min, max, avg, latest or distinct.")
  private @Nullable String aggregation;

  @Option(names = "--value-field", paramLabel = "F", description = "The field to aggregate.")
  private @Nullable String valueField;

  @Option(names = "--backfill", description = "Also count what Kafka still holds.")
  private boolean backfill;

  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    JsonNode counter =
        Json.object()
            .put("name", name)
            .put("template", template)
            .put("eventType", eventType)
            .put("aggregation", aggregation)
            .put("valueField", valueField)
            .put("backfill", backfill);
    CounterCommand.printStatus(
        service.client().call("POST", CounterCommand.COUNTERS, counter), service);
    return 0;
  }
}
