package dev.tally.cli.send;

import dev.tally.cli.client.ServiceOptions;
import dev.tally.files.BadFile;
import dev.tally.files.RereadableInput;
import dev.tally.files.send.Destination;
import dev.tally.files.send.DryRun;
import dev.tally.files.send.FileSend;
import dev.tally.files.send.SendOptions;
import dev.tally.files.send.SendWatcher;
import dev.tally.files.send.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tally send}. */
@Command(
    name = "send",
    description = "Publish the events in CSV, TSV, JSON, JSON Lines or .xlsx files.")
public final class SendCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "A file, gzipped or not. - is standard input.")
  private List<String> files;

  @Mixin private final ReadFlags reading = new ReadFlags();

  @Option(names = "--counter", paramLabel = "NAME", description = "Feed this counter alone.")
  private @Nullable String counter;

  @Option(names = "--wait", description = "End only when the events are counted.")
  private boolean waits;

  @Option(
      names = "--dry-run",
      description =
          "Print the notes, the first events and what each counter would take. Send nothing.")
  private boolean dryRun;

  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    SendOptions options = reading.toOptions(counter);
    Destination destination = new HttpDestination(service.client());
    List<RereadableInput> inputs = new ArrayList<>();
    try (ProgressBar bar = ProgressBar.onTerminal(spec.commandLine().getErr())) {
      for (String file : files) {
        inputs.add(
            file.equals("-")
                ? RereadableInput.of("standard input", System.in)
                : RereadableInput.of(Path.of(file)));
      }
      FileSend send = check(inputs, options, destination, bar);
      bar.clear();
      if (dryRun) {
        DryRun run = send.dryRun();
        bar.clear();
        service.printEscaped(run.toJson(), DryRunText.lines(run, counter));
      } else {
        FileSend.Result result = send.publish(waits);
        bar.clear();
        print(result);
      }
    } finally {
      for (RereadableInput input : inputs) {
        input.close();
      }
    }
    return 0;
  }

  private FileSend check(
      List<RereadableInput> inputs, SendOptions options, Destination destination, ProgressBar bar)
      throws IOException, InterruptedException {
    try {
      return FileSend.check(inputs, options, destination, Instant.now(), new OnTerminal(bar));
    } catch (BadFile e) {
      throw new IOException(e.getMessage() + System.lineSeparator() + "Nothing was sent.", e);
    }
  }

  private void print(FileSend.Result result) {
    if (result.unplaced() != null) {
      service.note("More may have been rejected: see `tally rejected`. " + result.unplaced());
    }
    if (result.doubt() != null) {
      service.note(SummaryText.doubt(result.doubt()));
    }
    service.printEscaped(
        result.summary().toJson(), new SummaryText(result.summary(), counter).lines(waits));
  }

  private final class OnTerminal implements SendWatcher {
    private final ProgressBar bar;

    OnTerminal(ProgressBar bar) {
      this.bar = bar;
    }

    @Override
    public void note(String note) {
      bar.clear();
      service.note(note);
    }

    @Override
    public void checking(RereadableInput input) {
      bar.advance("Checking", input);
    }

    @Override
    public void trying(byte[] event, RereadableInput from, boolean repeat) {
      bar.advance("Trying", from);
    }

    @Override
    public void sending(RereadableInput from) {
      bar.advance("Sending", from);
    }

    @Override
    public void counting(Summary sent) {
      bar.say("Waiting for the events to be counted");
    }
  }
}
