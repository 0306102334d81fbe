package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.cli.client.CounterPlan.PlannedWrite;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterWarnings;
import dev.tally.json.InvalidInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tally counter apply}. Nothing is written unless the whole file can be. */
@Command(name = "apply", description = "Create and edit counters to match a file. Deletes none.")
final class CounterApplyCommand implements Callable<Integer> {
  /** Each write waits for a checkpoint of the job, and those under way together share one. */
  private static final int AT_ONCE = 8;

  @Parameters(
      paramLabel = "FILE",
      description = "One counter or a list, as JSON or YAML. - is standard input.")
  private String file = "";

  @Option(names = "--dry-run", description = "Show what would change, and change nothing.")
  private boolean dryRun;

  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    ServiceClient client = service.client();
    List<JsonNode> wanted = read();
    CounterPlan plan =
        new CounterPlan(wanted, client.get(CounterCommand.COUNTERS).path("counters"));
    if (!plan.problems().isEmpty()) {
      throw failure("Nothing was changed, because of:", plan.problems());
    }
    service.print(plan.toJson(), plan::lines);
    // A counter that is written has its warnings in the service's answer.
    plan.unchanged().forEach(this::printWarnings);
    if (dryRun) {
      plan.writes().forEach(write -> printWarnings(write.counter()));
      return 0;
    }
    List<PlannedWrite> writes = plan.writes();
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      for (int i = 0; i < writes.size(); i += AT_ONCE) {
        send(writes.subList(i, Math.min(writes.size(), i + AT_ONCE)), client, threads);
      }
    } finally {
      threads.shutdownNow();
    }
    return 0;
  }

  private void printWarnings(CounterDefinition counter) {
    for (String message : CounterWarnings.of(counter).values()) {
      CounterCommand.printWarning(counter.name(), message, service);
    }
  }

  private List<JsonNode> read() throws IOException {
    try {
      if (file.equals("-")) {
        return CounterFile.read("standard input", System.in);
      }
      if (Files.isDirectory(Path.of(file))) {
        throw new InvalidInput(file, "is a folder. Name one file");
      }
      try (InputStream in = Files.newInputStream(Path.of(file))) {
        return CounterFile.read(file, in);
      }
    } catch (InvalidInput e) {
      throw new IOException(Terminal.safe(e.getMessage()), e);
    }
  }

  private void send(List<PlannedWrite> writes, ServiceClient client, ExecutorService threads)
      throws IOException, InterruptedException {
    List<Future<JsonNode>> answers =
        writes.stream().map(write -> threads.submit(() -> send(write, client))).toList();
    List<String> failed = new ArrayList<>();
    for (int i = 0; i < writes.size(); i++) {
      try {
        CounterCommand.printStatus(answers.get(i).get(), service);
      } catch (ExecutionException e) {
        Throwable cause = e.getCause() == null ? e : e.getCause();
        failed.add(writes.get(i).counter().name() + ": " + cause.getMessage());
      }
    }
    if (!failed.isEmpty()) {
      throw failure("Stopped part way. It is safe to apply the file again.", failed);
    }
  }

  private static JsonNode send(PlannedWrite write, ServiceClient client)
      throws IOException, InterruptedException {
    JsonNode fields = CounterPlan.writable(write.counter());
    return write.edit() == null
        ? client.call("POST", CounterCommand.COUNTERS, fields)
        : client.call("PATCH", CounterCommand.path(write.counter().name()), fields);
  }

  private static IOException failure(String summary, List<String> causes) {
    StringBuilder message = new StringBuilder(summary);
    causes.forEach(cause -> message.append("\n  ").append(Terminal.safe(cause)));
    return new IOException(message.toString());
  }
}
